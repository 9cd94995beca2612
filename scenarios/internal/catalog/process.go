package catalog

import (
	"strconv"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// processChoice picks the processes of the controller that an action hits.
type processChoice struct {
	portable
	// which counts from 1. It does not apply if named is set, which only a test with several processes does.
	which int
	named string
}

const theLeader, allProcesses = 0, -1

func (p *processChoice) fields(byDefault string) []decl.Field {
	which := decl.Count(&p.which, 1, 1000).OrWord("leader", func() { p.which = theLeader }).OrWord("all", func() { p.which = allProcesses })
	fields := []decl.Field{decl.Option("copy", which, byDefault, "Which of the controller's processes, counting from 1. Without leader election, the leader is the first active one.")}
	if p.kinds != nil {
		fields = append(fields, decl.Option("process", decl.Text(&p.named), "", "The name of one of the test's processes."))
	}
	return fields
}

func (p *processChoice) name() string {
	switch {
	case p.named != "":
		return "the process " + p.named
	case p.which == theLeader:
		return "the controller"
	case p.which == allProcesses:
		return "every copy of the controller"
	default:
		return "copy " + strconv.Itoa(p.which) + " of the controller"
	}
}

// hosts returns the processes that are picked.
func (p *processChoice) hosts(s plant.Stage) (picked []*manager.Host) {
	leader := s.Subject.Leader()
	for i, h := range s.Subject.Hosts {
		byPlace := p.which == allProcesses || p.which == i+1 || p.which == theLeader && h == leader
		if p.named == h.Conn.Name || p.named == "" && byPlace {
			picked = append(picked, h)
		}
	}
	return picked
}

// process is embedded by the actions on a whole process.
type process struct{ processChoice }

func (*process) WithoutCluster() {}

func (*process) Part() record.Part { return record.AtController }

func (p *process) hit(s plant.Stage, do func(*manager.Host)) {
	cause := s.Server.Kernel.Cause()
	for _, h := range p.hosts(s) {
		*s.Hits++
		s.Server.Kernel.SetCause(cause)
		do(h)
	}
}

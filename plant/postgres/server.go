package postgres

import (
	"errors"
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// ephemeralSize is that of a disk which is no claim's.
const ephemeralSize = 10 * decl.GiB

var (
	errHasData     = errors.New("the data directory exists, and is not empty")
	errLocked      = errors.New("another server is running on this data directory")
	errInterrupted = errors.New("the source server went away")
	errStopped     = errors.New("the server stopped")
)

// Server is an instance of a hosted database, as the program in its Pod controls it. A command that takes time
// calls done when it ends. If the command is refused, that is at once.
type Server struct {
	instance   *instance
	postmaster *postmaster
}

// Attach adds the instance of a Pod to a hosted database. With a nil volume, its disk is deleted with the Pod.
func (c *Cluster) Attach(container *nodes.Container, pod kube.Meta, volume *storage.Volume) *Server {
	c.markDirty()
	in := &instance{cluster: c, name: pod.Name, pod: pod, node: container.Node()}
	p := &postmaster{Container: container, instance: in}
	in.container, p.starting = p, c.kernel.NewTimer(p.finishStarting)
	if volume == nil {
		in.disk = &disk{size: ephemeralSize}
		c.disks = append(c.disks, in.disk)
	} else {
		in.disk = c.diskOf(volume)
		in.disk.size = float64(volume.Size)
	}
	in.disk.name = in.name
	c.instances = append(c.instances, in)
	return &Server{in, p}
}

// Kill ends Postgres and any command with the container.
func (s *Server) Kill() {
	s.instance.cluster.markDirty()
	s.postmaster.stop(false)
}

// Leave removes the instance, when its container has left the node.
func (s *Server) Leave() {
	s.Kill()
	s.instance.Leave()
}

// check prepares for a command, and returns an error unless the data directory is as that needs it, and free.
func (s *Server) check(needsData, needsStop bool) error {
	in := s.instance
	in.cluster.markDirty()
	sharesDisk := func(other *instance) bool {
		return other != in && other.disk == in.disk && (other.running() || other.task.verb != "")
	}
	switch hasData := in.disk.timeline != nil; {
	case in.task.verb != "":
		return errBusy
	case in.cluster.find(sharesDisk) != nil:
		return errLocked
	case needsStop && in.running():
		return errRunning
	case needsData && !hasData:
		return errNoData
	default:
		return nil
	}
}

// await calls done with the result of outcome, as soon as a condition no longer holds.
func (s *Server) await(busy func() bool, outcome func() error, done func(error)) {
	c := s.instance.cluster
	c.hosting.waiters = append(c.hosting.waiters, func() bool {
		if busy() {
			return false
		}
		done(outcome())
		return true
	})
	c.markDirty()
}

// awaitTask waits for the task that has just begun. It has failed with err unless worked is then true.
func (s *Server) awaitTask(worked func() bool, err error, done func(error)) {
	in := s.instance
	s.await(func() bool { return in.task.verb != "" }, func() error {
		if worked() {
			return nil
		}
		return err
	}, done)
}

func (s *Server) checkEmpty() error {
	if err := s.check(false, true); err != nil || s.instance.disk.timeline == nil {
		return err
	}
	return errHasData
}

// Init makes an empty database, as initdb does.
func (s *Server) Init() error {
	if err := s.checkEmpty(); err != nil {
		return err
	}
	in := s.instance
	in.initdb(DefaultParameters())
	in.emit("", in.cluster.kernel.Cause(), "has a new, empty database")
	return nil
}

// Clone copies the primary at a host, and leaves the copy as its standby.
func (s *Server) Clone(host string, done func(error)) {
	in, err := s.instance, s.checkEmpty()
	c := in.cluster
	source := c.instanceAt(host)
	if err == nil && (source == nil || !source.isPrimary() || !c.reaches(in.node, source.node)) {
		err = errNoSource
	}
	if err != nil {
		done(err)
		return
	}
	in.beginClone(source, c.kernel.Cause())
	in.task.upstream = host
	s.awaitTask(func() bool { return in.disk.timeline != nil }, errInterrupted, done)
}

// Erase deletes the data directory.
func (s *Server) Erase() error {
	if err := s.check(false, true); err != nil {
		return err
	}
	in := s.instance
	if d, c := in.disk, in.cluster; d.timeline != nil {
		d.directory, d.wiped, in.trouble = directory{}, true, ""
		c.lossCause = in.emit("", c.kernel.Cause(), "its data is erased")
	}
	return nil
}

// Start starts Postgres, unless it is running.
func (s *Server) Start(done func(error)) {
	in := s.instance
	if err := s.check(true, false); err != nil {
		done(err)
		return
	}
	if !in.running() {
		in.trouble = ""
		s.postmaster.starting.After(startTime)
	}
	s.await(func() bool { return in.running() && !in.up }, func() error {
		switch {
		case in.up:
			return nil
		case in.trouble != "":
			return fmt.Errorf("the server cannot start, because %s", in.trouble)
		default:
			return errStopped
		}
	}, done)
}

// Stop shuts Postgres down cleanly, if it is running.
func (s *Server) Stop() {
	if in := s.instance; in.running() {
		kernel := in.cluster.kernel
		kernel.SetCause(in.emit("", kernel.Cause(), "Postgres shuts down"))
		s.postmaster.stop(true)
	}
}

// Wait calls done once Postgres is not running.
func (s *Server) Wait(done func(error)) {
	s.await(s.instance.running, func() error { return nil }, done)
}

// Follow makes the instance a standby of a host, or of nothing if that is "". A primary must be stopped first.
func (s *Server) Follow(host string) error {
	in := s.instance
	if err := s.check(true, in.disk.isPrimary()); err != nil {
		return err
	}
	in.trouble = ""
	return in.executeOnStandby(api.Command{Verb: api.Follow, Instance: host})
}

// Promote makes a running standby a primary, once it has replayed all that it has.
func (s *Server) Promote(done func(error)) {
	in := s.instance
	if err := in.execute(api.Command{Verb: api.Promote}); err != nil {
		done(err)
		return
	}
	s.awaitTask(in.isPrimary, errStopped, done)
}

// Rewind discards the WAL that the primary at a host does not have, and leaves the instance as its standby.
func (s *Server) Rewind(host string, done func(error)) {
	in, err := s.instance, s.check(true, true)
	if err == nil {
		before := in.disk.upstream
		in.disk.upstream = host
		err = in.rewind()
		in.disk.upstream = before
	}
	if err != nil {
		done(err)
		return
	}
	in.follow(host)
	source := in.task.source.disk
	s.awaitTask(func() bool { return source.timeline != nil && in.disk.timeline == source.timeline }, errInterrupted, done)
}

// Configure writes postgresql.conf, and reloads it if Postgres is up.
func (s *Server) Configure(parameters api.Parameters) error {
	in := s.instance
	if err := in.execute(api.Command{Verb: api.Configure, Parameters: parameters}); err != nil || !in.up {
		return err
	}
	return in.reload()
}

// DropSlot drops a standby's replication slot on a primary.
func (s *Server) DropSlot(standby string) error {
	return s.instance.execute(api.Command{Verb: api.DropSlot, Instance: standby})
}

// Status returns the instance's health and disk, and the standbys that stream from it and have caught up.
func (s *Server) Status() (_ api.Health, _ api.Disk, standbys []string) {
	in := s.instance
	in.cluster.advance()
	for _, other := range in.cluster.instances {
		if in.up && other.source == in && other.caughtUp {
			standbys = append(standbys, other.name)
		}
	}
	return in.health(), in.usage(), standbys
}

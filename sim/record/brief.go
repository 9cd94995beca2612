package record

import "strings"

// StatusSays begins the Text of a change to a status.
const StatusSays = "status says "

// Brief returns a change's Text for a narrow space.
func (e *Event) Brief() string { return strings.TrimPrefix(e.Text, StatusSays) }

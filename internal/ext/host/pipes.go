package host

import (
	"os"

	"github.com/tau/tau/internal/ext/protocol"
)

// pipes are the private channels to a process. The process finds its ends by
// three arguments, in this order: where it writes, where it reads, and where it
// reads the answers to its asks. "--" and Tau's own arguments follow.
type pipes struct {
	in, out, answers *os.File
	// theirs are the process's ends, where it inherits them.
	theirs []*os.File
}

func (p *pipes) ends() protocol.Pipes {
	return protocol.Pipes{In: p.in, Out: p.out, Answers: p.answers}
}

// hangUp tells the process that nothing more will come.
func (p *pipes) hangUp() { closeFiles(p.out) }

func (p *pipes) close() { closeFiles(append(p.theirs, p.in, p.out, p.answers)...) }

// closeFiles takes files that are nil or closed too.
func closeFiles(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

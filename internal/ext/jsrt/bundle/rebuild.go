package bundle

import (
	"errors"

	"github.com/tau/tau/internal/base/jsonx"
)

// An outcome is what a job has come to, in a form that can pass between processes.
type outcome struct {
	Built manifest `json:"built"`
	Error string   `json:"error"`
}

// rebuild does a job and remembers the result under a name.
func (b *Bundler) rebuild(name string, j job) (manifest, error) {
	result, ok := b.delegate(j)
	if !ok {
		result = b.do(j)
	}
	if result.Error != "" {
		return manifest{}, errors.New(result.Error)
	}
	b.Cache.remember(name, jsonx.Must(result.Built))
	return result.Built, nil
}

// delegate reports false if no other process took the job, as when this program's file has been removed since it started.
func (b *Bundler) delegate(j job) (result outcome, ok bool) {
	if b.Delegate == nil {
		return result, false
	}
	response, err := b.Delegate(jsonx.Must(j))
	ok = err == nil && jsonx.Unmarshal(response, &result) == nil
	return result, ok
}

// Answer does a build that another bundler's Delegate has passed on. Request and response are one line each.
func (b *Bundler) Answer(request []byte) (response []byte, err error) {
	var j job
	if err := jsonx.Unmarshal(request, &j); err != nil {
		return nil, err
	}
	return jsonx.Marshal(b.do(j))
}

func (b *Bundler) do(j job) outcome {
	// Few extensions have parts, and the others are smaller and faster if they share nothing.
	out, err := b.link(j)
	if errors.Is(err, errHasParts) {
		j.Shares = true
		out, err = b.link(j)
	}
	if err == nil {
		out.Bundle.File, err = b.Cache.writeScript(out.script)
	}
	if err != nil {
		return outcome{Error: err.Error()}
	}
	return outcome{Built: out.manifest}
}

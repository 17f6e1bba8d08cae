package system

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

func (s *System) childFuncs() map[string]any {
	return map[string]any{"child.spawn": s.spawn, "child.wait": s.wait, "child.run": s.runChild}
}

type spawnOptions struct {
	File     string   `json:"file"`
	Args     []string `json:"args"` // with the program's name in front
	Dir      string   `json:"cwd"`
	Env      []string `json:"env"`
	Path     string   `json:"path"` // where to look for File
	Detached bool     `json:"detached"`
	Verbatim bool     `json:"verbatim"`
	// Stdio holds, for each descriptor, a handle to share or one of the constants below.
	Stdio []int `json:"stdio"`
}

const (
	stdioPipe   = -1
	stdioIgnore = -2
)

type exitStatus struct {
	Code   int    `json:"code"`
	Signal string `json:"signal"`
}

func statusOf(state *os.ProcessState) exitStatus {
	return exitStatus{state.ExitCode(), killedBy(state)}
}

// program finds the file to run on the child's own search path, as Node does.
func (o spawnOptions) program() (string, error) {
	if strings.ContainsAny(o.File, "/"+string(filepath.Separator)) {
		return o.File, nil
	}
	for _, dir := range filepath.SplitList(o.Path) {
		if !filepath.IsAbs(dir) {
			dir, _ = filepath.Abs(filepath.Join(o.Dir, dir))
		}
		if path := executableIn(filepath.Join(dir, o.File)); path != "" {
			return path, nil
		}
	}
	return "", syscall.ENOENT
}

// command prepares a child with the handles that it shares. Pipes are left to the caller.
func (s *System) command(o spawnOptions) (*exec.Cmd, error) {
	path, err := o.program()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: path, Args: o.Args, Dir: o.Dir, Env: append([]string{}, o.Env...)}
	configure(cmd, o)
	for fd, handle := range o.Stdio {
		if handle == stdioPipe || handle == stdioIgnore {
			continue
		}
		file, err := get[*os.File](s, handle)
		if err != nil {
			return nil, err
		}
		attach(cmd, fd, file)
	}
	return cmd, nil
}

func attach(cmd *exec.Cmd, fd int, file *os.File) {
	switch fd {
	case 0:
		cmd.Stdin = file
	case 1:
		cmd.Stdout = file
	case 2:
		cmd.Stderr = file
	default:
		for len(cmd.ExtraFiles) <= fd-standardStreams {
			cmd.ExtraFiles = append(cmd.ExtraFiles, nil)
		}
		cmd.ExtraFiles[fd-standardStreams] = file
	}
}

type spawned struct {
	Handle int   `json:"handle"`
	Pid    int   `json:"pid"`
	Pipes  []int `json:"pipes"` // a handle for each descriptor, or 0
}

func (s *System) spawn(o spawnOptions) (child spawned, err error) {
	cmd, err := s.command(o)
	if err != nil {
		return child, err
	}
	pipes := make([]int, len(o.Stdio))
	defer func() {
		for _, handle := range pipes {
			if err != nil {
				_ = s.close(handle) // the failure to start is the news
			}
		}
	}()
	for fd, handle := range o.Stdio {
		if handle != stdioPipe {
			continue
		}
		ours, theirs, err := pipeFor(fd)
		if err != nil {
			return child, err
		}
		defer theirs.Close()
		attach(cmd, fd, theirs)
		pipes[fd] = s.add(ours)
	}
	if err := cmd.Start(); err != nil {
		return child, err
	}
	return spawned{s.add(cmd), cmd.Process.Pid, pipes}, nil
}

// pipeFor returns both ends of one of a child's descriptors. Those after the standard three go both ways.
func pipeFor(fd int) (ours io.Closer, theirs *os.File, err error) {
	if fd >= standardStreams {
		return twoWayPipe()
	}
	reader, writer, err := os.Pipe()
	if fd == 0 {
		return writer, reader, err
	}
	return reader, writer, err
}

func (s *System) wait(handle int) (exitStatus, error) {
	cmd, err := get[*exec.Cmd](s, handle)
	if err != nil {
		return exitStatus{}, err
	}
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return exitStatus{}, err
	}
	return statusOf(cmd.ProcessState), s.close(handle)
}

// runLimits end a child that takes too long or says too much.
type runLimits struct {
	TimeoutMs float64 `json:"timeout"`
	MaxBytes  float64 `json:"maxBuffer"`
	Signal    int     `json:"signal"`
}

type ran struct {
	exitStatus
	Pid     int    `json:"pid"`
	Stdout  int    `json:"stdout"` // a handle to read from
	Stderr  int    `json:"stderr"`
	Failure string `json:"failure"` // the code of the limit that it met
}

// runChild runs a child to its end.
func (s *System) runChild(ctx context.Context, o spawnOptions, input []byte, limits runLimits) (ran, error) {
	cmd, err := s.command(o)
	if err != nil {
		return ran{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout, stderr := &capture{room: limits.MaxBytes, stop: stop}, &capture{room: limits.MaxBytes, stop: stop}
	if input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	var stdoutPipe, stderrPipe io.ReadCloser
	if o.Stdio[1] == stdioPipe {
		stdoutPipe, err = cmd.StdoutPipe()
	}
	if o.Stdio[2] == stdioPipe && err == nil {
		stderrPipe, err = cmd.StderrPipe()
	}
	if err != nil {
		return ran{}, err
	}
	cmd.WaitDelay = pipeGrace // for input that a grandchild never reads
	if err := cmd.Start(); err != nil {
		return ran{}, err
	}
	if limits.TimeoutMs > 0 {
		defer time.AfterFunc(time.Duration(limits.TimeoutMs*float64(time.Millisecond)), func() { stop(syscall.ETIMEDOUT) }).Stop()
	}
	defer context.AfterFunc(ctx, func() { _ = kill(cmd.Process.Pid, limits.Signal) })()
	var reading sync.WaitGroup
	reading.Go(func() { stdout.drain(ctx, stdoutPipe) })
	reading.Go(func() { stderr.drain(ctx, stderrPipe) })
	reading.Wait()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return ran{}, err
	}
	result := ran{exitStatus: statusOf(cmd.ProcessState), Pid: cmd.Process.Pid, Stdout: s.add(&stdout.kept), Stderr: s.add(&stderr.kept)}
	if errno, ok := errors.AsType[syscall.Errno](context.Cause(ctx)); ok {
		result.Failure = errnoName(errno)
	}
	return result, nil
}

// capture keeps a child's output while there is room.
type capture struct {
	kept bytes.Buffer
	room float64
	stop context.CancelCauseFunc
}

// pipeGrace is how long a pipe stays open for a child that has been told to end.
const pipeGrace = 200 * time.Millisecond

// drain reads a pipe, which may be nil, to its end. As in Node, that includes
// what a grandchild writes after the child has exited, unless a limit ends ctx.
func (c *capture) drain(ctx context.Context, pipe io.ReadCloser) {
	if pipe == nil {
		return
	}
	defer context.AfterFunc(ctx, func() {
		time.Sleep(pipeGrace)
		_ = pipe.Close()
	})()
	_, _ = io.Copy(c, pipe) // it fails only once the pipe is closed
}

func (c *capture) Write(data []byte) (int, error) {
	if float64(c.kept.Len()) <= c.room {
		c.kept.Write(data)
	}
	if float64(c.kept.Len()) > c.room {
		c.stop(syscall.ENOBUFS)
	}
	return len(data), nil
}

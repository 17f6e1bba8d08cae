package proc

import "golang.org/x/sys/unix"

// processes lists those that are running, as far as it can see them.
func processes() []process {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	all := make([]process, len(infos))
	for i, info := range infos {
		pid := int(info.Proc.P_pid)
		session, _ := unix.Getsid(pid)
		all[i] = process{pid: pid, parent: int(info.Eproc.Ppid), group: int(info.Eproc.Pgid), session: session}
	}
	return all
}

//go:build unix

package testenv

import (
	"os"
	"os/exec"
	"syscall"
)

const nobody = 65534

// unprivileged hands a command and its folder to another user, since PostgreSQL refuses to run as root.
func unprivileged(cmd *exec.Cmd) error {
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	cmd.Env = append(cmd.Environ(), "HOME="+cmd.Dir)
	return os.Chown(cmd.Dir, nobody, nobody)
}

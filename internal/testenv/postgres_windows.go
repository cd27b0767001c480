package testenv

import "os/exec"

// unprivileged has nothing to do: on Windows, pg_ctl drops its own rights.
func unprivileged(*exec.Cmd) error { return nil }

//go:build !unix

package testserver

import "syscall"

const supported = false

func detached(*account) *syscall.SysProcAttr { return nil }

func unprivileged() (*account, error) { return nil, nil }

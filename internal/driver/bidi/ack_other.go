//go:build !linux

package bidi

import "net"

// acknowledge has no option to set here.
func acknowledge(net.Conn) {}

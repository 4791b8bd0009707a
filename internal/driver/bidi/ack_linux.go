package bidi

import (
	"net"
	"syscall"
)

// acknowledge tells the sender at once that its data has come. Firefox holds each answer back until the one before
// is acknowledged, which the system otherwise delays by 40 ms whenever two commands are under way.
func acknowledge(conn net.Conn) {
	if tcp, is := conn.(*net.TCPConn); is {
		if raw, err := tcp.SyscallConn(); err == nil { // Without it, answers are only slower.
			_ = raw.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 1) })
		}
	}
}

package client

import "time"

const (
	// replyTimeout is how much longer than a request allows a host may take. So
	// "wait -t 5s" on a host that has had SIGSTOP fails after 20 s, and does not hang.
	replyTimeout = 15 * time.Second
	// statusTimeout is how long a listing waits for one host, before it calls that one unresponsive.
	statusTimeout = 2 * time.Second
	// killTimeout outlasts the time that a host gives its processes to go, as
	// it must when the program ignores SIGHUP and SIGTERM.
	killTimeout = 12 * time.Second
	// dyingHost is about how long a host that does not answer may keep its lock:
	//
	//	kill starts → the host stops answering → its program ends → the lock goes
	//
	// A command that comes in between must learn "no session", not "does not answer".
	dyingHost = 2 * time.Second
	// hostEndPause is about as long as a host takes to go once it has answered a kill.
	hostEndPause = 200 * time.Microsecond
)

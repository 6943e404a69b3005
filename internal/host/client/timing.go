package client

import "time"

const (
	// replyTimeout is how long a host may take beyond the request's own timeout. For example, "wait -t 5s" on a host
	// that has received SIGSTOP fails after 20 s instead of hanging.
	replyTimeout = 15 * time.Second
	// statusTimeout is how long a listing waits for a host before reporting the host as unresponsive.
	statusTimeout = 2 * time.Second
	// killTimeout exceeds the grace period that a host gives its processes, all of which is used if they ignore SIGHUP and SIGTERM.
	killTimeout = 12 * time.Second
	// dyingHost is roughly how long an exiting host may keep its lock after it has stopped answering:
	//
	//	kill starts → the host stops answering → its program exits → the lock is released
	//
	// A command that arrives in that interval must report "no session", not "does not answer".
	dyingHost = 2 * time.Second
	// hostEndPause is the interval of polls for a host's exit: roughly how long a host takes to exit after answering a kill.
	hostEndPause = 200 * time.Microsecond
)

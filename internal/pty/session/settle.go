package session

import (
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// These are the ways in which a program can have settled. Each is a function of
// one observation and a few more facts, and reads neither the clock nor the session.

// whyNotCalm says what a program is doing that is not calm, or has not been for long.
func whyNotCalm(o observation) string {
	switch {
	case o.unread:
		return "it has not read its input"
	case o.writing || o.inUpdate:
		return "it is drawing"
	case o.Busy:
		return "it is computing"
	}
	return "it has only just stopped"
}

// whyNotAtRest is whyNotCalm for a program that must also wait for its terminal.
func whyNotAtRest(o observation) string {
	if o.isCalm && !o.mayWait() {
		return "it is waiting for something other than its terminal"
	}
	return whyNotCalm(o)
}

// calmAtStart returns how long a program must be calm for its start-up to be over.
func calmAtStart(o observation, hasDrawn bool) time.Duration {
	mayBeAsking := hasDrawn || !o.Raw // in canonical mode a program may read with no prompt, as cat does
	switch {
	case o.waitsWithoutTimer() && mayBeAsking:
		return startWaiting
	case hasDrawn && o.Raw:
		return startDrawnRaw
	case hasDrawn:
		return startDrawn
	case o.Known:
		return startBlank
	}
	return startUnseen
}

// started decides whether start-up is over. drawnFor is how long the screen has had text.
func started(o observation, hasDrawn bool, drawnFor time.Duration) verdict {
	needed := calmAtStart(o, hasDrawn)
	if !hasDrawn && !o.mayWait() {
		needed = startUnseen
	}
	switch {
	case o.calm >= needed:
		return over("it has started, and is calm")
	case drawnFor >= maxStartAnimation:
		return over("limit: it has started, and does not stop drawing")
	case o.elapsed >= maxPace:
		return over("limit: it has not finished starting")
	}
	return notYet("it may still be starting")
}

// reacted decides whether the program has read an input, and has drawn what it makes of it.
func reacted(o observation, last sentStroke) verdict {
	answered := o.version != last.version || o.at.Sub(last.at) >= answerWindow
	mayDrawLate := o.Waiting == child.Unsure || o.waitsInEventLoop()
	switch {
	case !o.isCalm:
		return notYet(whyNotCalm(o))
	case !answered:
		return notYet("it has drawn nothing for the last input yet")
	case mayDrawLate && o.calm < flicker:
		return notYet("it may draw on a timer")
	}
	return over("it has reacted to the last input")
}

// finishedDrawing decides whether text that has just come or gone is all that the program is about to do.
// most is how much of the CPU it may use first.
func finishedDrawing(o observation, most time.Duration) verdict {
	switch {
	case !o.Busy && !o.writing:
		return over("it has stopped drawing")
	case o.cpu >= most || o.elapsed >= maxRepaint+most:
		return over("limit: it goes on working")
	}
	return notYet(whyNotCalm(o))
}

// silent decides whether there has been no output for d.
func silent(o observation, d time.Duration) verdict {
	switch {
	case o.hasOpenAlert:
		return notYet("a rule is being carried out")
	case o.silent < d:
		return notYet("it has not been silent for long enough")
	}
	return over("it has been silent")
}

// stable decides whether the screen, whose text has not changed for stillFor, has been stable for d.
func stable(o observation, stillFor, d time.Duration) verdict {
	// A frame that is half-drawn may turn out to differ, unless the program never finishes one.
	isWhole := o.isWhole && !o.writing
	switch {
	case stillFor < d:
		return notYet("the screen's text has changed")
	case !isWhole && stillFor < d+maxFrameWait:
		return notYet("a frame is half drawn")
	}
	return over("the screen's text has stood still")
}

// inputHandled decides whether the status and the screen are no longer those from before the last input, which
// was read that long ago. No report but one of work will do, because any other may have been on its way already.
func inputHandled(o observation, readFor time.Duration) verdict {
	isStill := o.isCalm && o.calm >= flicker
	onlyAnimates := o.elapsed >= maxAfterReport && !o.Busy
	switch {
	case o.report.markedAt.IsZero():
		return over("there has been no input")
	case o.report.hasWorked:
		return over("it has reported work")
	case min(o.at.Sub(o.report.markedAt), readFor) < typingGuard:
		return notYet("it may be holding a dialog back")
	case !o.mayWait() || !isStill && !onlyAnimates:
		return notYet(whyNotAtRest(o))
	}
	return over("it has read the input, and is at rest")
}

// reportDrawn decides whether the program has finished drawing what it reported that long ago.
func reportDrawn(o observation, reportedFor time.Duration) verdict {
	mayHaveTimer := o.WakesItself || o.Waiting == child.Unsure
	isBlocked := o.report.State == screen.Blocked
	switch {
	case reportedFor >= maxAfterReport:
		return over("limit: it has reported its status, and does not stop drawing")
	case !o.isWhole || o.writing:
		return notYet("it is drawing")
	case !o.report.isDrawn && o.calm < beforeDrawing:
		return notYet("it has drawn nothing since its report")
	case isBlocked && mayHaveTimer && o.at.Sub(o.report.markedAt) < typingGuard:
		return notYet("it may be holding a dialog back")
	case isBlocked && o.calm < afterBlocking:
		return notYet("its dialog may close by itself")
	case o.isSynchronized && o.waitsInEventLoop(): // it has ended an update, and gone back to sleep
	case o.calm < afterDrawing:
		return notYet(whyNotCalm(o))
	}
	return over("it has reported its status, and has drawn that")
}

// whyAtWork says why a program's turn cannot be over, whatever it has reported, or returns "".
func whyAtWork(o observation) string {
	switch {
	case !o.Raw:
		return "its terminal is not in raw mode, so it is taken to end by itself"
	case !o.mayWait():
		return "it is not waiting for its terminal"
	case o.hasOpenAlert:
		return "a rule is being carried out"
	}
	return ""
}

// turnOver decides whether a program that has waited for its terminal for that long has nothing more to do.
func turnOver(o observation, waitedFor, reportedFor, idle time.Duration) verdict {
	switch {
	case whyAtWork(o) != "":
		return notYet(whyAtWork(o))
	case o.report.TurnEnded && o.Busy:
		return reportDrawn(o, 0) // work is no mere animation, so the limit does not count
	case o.report.TurnEnded:
		return reportDrawn(o, reportedFor)
	case o.report.State == screen.Working:
		return notYet("it reports that it is at work")
	case o.Busy || waitedFor < beforeDrawing:
		return notYet(whyNotCalm(o))
	}
	return silent(o, idle)
}

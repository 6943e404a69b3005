package e2e

import (
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"
)

// puppet is a program that does as its arguments say, in order. Each is an
// action, or ACTION:TEXT, where TEXT has Go's escapes and \e.
func puppet() {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	for _, arg := range os.Args[1:] {
		action, text, _ := strings.Cut(arg, ":")
		text = must(strconv.Unquote(`"` + strings.ReplaceAll(text, `\e`, `\x1b`) + `"`))
		switch action {
		case "raw":
			must(term.MakeRaw(0))
		case "say":
			fmt.Print(text)
		case "drip": // a byte at a time
			for _, b := range []byte(text) {
				os.Stdout.Write([]byte{b})
				time.Sleep(2 * time.Millisecond)
			}
		case "tick": // for ever, with a count for each #
			for i := 0; ; i++ {
				fmt.Print(strings.ReplaceAll(text, "#", strconv.Itoa(i)))
				time.Sleep(10 * time.Millisecond)
			}
		case "pause":
			time.Sleep(must(time.ParseDuration(text)))
		case "read": // once
			buf := make([]byte, 4096)
			fmt.Printf("got %q\r\n", buf[:must(os.Stdin.Read(buf))])
		case "upto":
			fmt.Printf("got %q\r\n", readUpTo(text))
		case "count":
			fmt.Printf("\r\ngot %d bytes\r\n", len(readUpTo(text)))
		case "resized":
			<-resized
			cols, rows, _ := term.GetSize(0)
			fmt.Printf("size %dx%d\r\n", rows, cols)
		case "stubborn":
			signal.Ignore(syscall.SIGHUP, syscall.SIGTERM)
		case "setsid":
			must(syscall.Setsid())
		case "pid":
			fmt.Fprintln(must(os.OpenFile(text, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)), os.Getpid())
		case "hang":
			hang()
		default:
			log.Fatalf("puppet: no action %q", action)
		}
	}
}

func must[Value any](value Value, err error) Value {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// hang outlasts any test, but not a machine on which a test has failed to end it.
func hang() { time.Sleep(10 * time.Minute) }

func readUpTo(end string) string {
	var text strings.Builder
	for !strings.HasSuffix(text.String(), end) {
		must(io.CopyN(&text, os.Stdin, 1))
	}
	return text.String()
}

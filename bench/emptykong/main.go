// Command emptykong parses one flag, which is the least that a tool's start-up can cost.
package main

import "github.com/alecthomas/kong"

func main() {
	kong.Parse(new(struct{ Flag bool }))
}

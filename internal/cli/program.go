package cli

// Program returns the words of a passthrough argument, in which kong leaves the "--".
func Program(words []string) []string {
	if len(words) > 0 && words[0] == "--" {
		return words[1:]
	}
	return words
}

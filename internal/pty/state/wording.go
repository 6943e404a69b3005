package state

import (
	"regexp"
	"strings"
	"sync"
)

// This file has the lists of prompt shapes and question wordings. Package repl adds only what it needs to follow a prompt that changes.

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// A Wording is what the end of a line asks for. Each wording is less likely to be a prompt than the previous wording.
type Wording uint8

// The wordings.
const (
	Plain    Wording = iota
	Anything         // Which one?
	Consent          // Continue? [y/N]
	Name             // login:
	Password         // Enter passphrase for key:
)

const passwordWords = `(?i)(pass ?(word|phrase|code)|\b(pin|otp|token)\b|verification code)`

var wordings = map[Wording]func() *regexp.Regexp{
	Anything: pattern(`(?i)([\pL\d'"’).…]\?|-- ?more ?--.*|^--.* more\b.*--|\(END\)|\b(press|hit) (enter|return|any key)\b.*)$`),
	Consent:  pattern(`(?i)([\[(<]\[?y(es)?\]? ?(/|or) ?\[?no?\b.{0,24}|\[confirm\])$`),
	Name:     pattern(`(?i)\b(login|user ?name)( as| for .*)?:$`),
	Password: pattern(passwordWords + `.*[:?]$`),
}

// WordingOf returns what a line asks for.
func WordingOf(line string) Wording {
	end := lineEnd(strings.TrimSpace(line))
	if sentence().MatchString(end) && !wordings[Password]().MatchString(end+":") {
		return Anything
	}
	for w := Password; w > Plain; w-- {
		if wordings[w]().MatchString(end) {
			return w
		}
	}
	return Plain
}

// lineEnd returns the end of a line, limited to the greatest length of a prompt or a question.
func lineEnd(line string) string {
	const longest = 400
	return line[max(len(line)-longest, 0):]
}

var namesSecret = pattern(passwordWords + `|\b(secret|key|unlock)\b`)

// NamesSecret reports whether a text, such as that of a form, mentions a password or another secret.
func NamesSecret(text string) bool { return namesSecret().MatchString(text) }

var (
	promptSign = pattern(`[$#%>❯»]\s*$`)
	shellSign  = pattern(`(^|[^=*!])[$#%❯]\s*$`)
	// percentage matches progress that ends as a prompt does. zsh's prompt on the host web1 is "web1% ".
	percentage = pattern(`(\d%|(^|[^\w@.-])[\d.]+% +|## *)$`)
	// sentence matches a question that ends as a prompt does, as in "Your choice> ".
	sentence = pattern(`^\p{Lu}\p{Ll}+( \p{Ll}+)+ ?[>#%] ?$`)
	// label matches a text that may be a question or a prompt, such as "Colour> " or "Prelude> ".
	label = pattern(`^\p{Lu}\p{Ll}+ ?> ?$`)
	// promptShape matches the end of a prompt at which a line is run. A bare > or » is not enough, because questions use them too.
	promptShape = pattern(`([$#%❯]|[\w>)\]~/]>|^In \[\d+\]:|^\(\w*db\)) ?$`)
	barePrompt  = pattern(`^[>»] ?$`)
	// bareField matches the text before an answer whose question is in the line above.
	bareField = pattern(`^\s*[^\pL\d\s]?\s*$`)
	fieldEnd  = pattern(`[:：?？›=\]]\s*$`)
	// progress matches the end of a line after which a command continues its work.
	progress = pattern(`(?:^|\.\.|…|\d%\W*) *$`)

	continuation = pattern(`^\s*(` + strings.Join([]string{
		`\.{2,}[>:]?`,        // ...  ...>  ...:
		`\S{1,4} ?\.{3}>`,    // (x1...>
		"[-'\"`]?>|>>|/\\*>", // >  ->  >>
		`[+|∙·…→]`,
		`[a-z]+(\|| [{("'])`,            // ghci|  php {
		`((` + zshConstructs + `) ?)+>`, // dquote>
		`\w+[-('"$*][*!?]?[#>]`,         // shop-#
		"\\S+:\\d+[*\"'`/\\]]",          // irb(main):002:1*
	}, "|") + `)\s*$`)
)

// zshConstructs are the names that zsh shows in its continuation prompt for unclosed constructs.
const zshConstructs = `for|foreach|while|until|if|then|elif|elif-then|else|case|function|[bd]?quote|heredocd?|pipe|` +
	`cmdand|cmdor|cursh|subsh|cmdsubst|array|math|braceparam`

// IsPrompt reports whether a text ends like the prompt of a shell or a REPL.
func IsPrompt(text string) bool {
	end := lineEnd(text)
	return promptShape().MatchString(end) && !percentage().MatchString(end) && !sentence().MatchString(end)
}

// endsAsField reports whether a text ends as the label of an input field does.
func endsAsField(text string) bool {
	return fieldEnd().MatchString(lineEnd(text)) || WordingOf(text) != Plain
}

// MayAskSecret reports whether a text, in any language, could be a password question and is not a usual prompt.
func MayAskSecret(text string) bool {
	return endsAsField(text) && !IsPrompt(text) && !IsContinuation(text)
}

// IsShellPrompt reports whether a text ends like the prompt of a shell.
func IsShellPrompt(text string) bool {
	end := lineEnd(text)
	return shellSign().MatchString(end) && !percentage().MatchString(end)
}

// PromptSign returns the final prompt character of a text, such as $ or >, with the spaces after it, or "" if there is none.
func PromptSign(text string) string {
	end := lineEnd(text)
	if percentage().MatchString(end) {
		return ""
	}
	return promptSign().FindString(end)
}

// IsContinuation reports whether a text is one of the usual prompts for the rest of a command.
func IsContinuation(text string) bool {
	return len(lineEnd(text)) == len(text) && continuation().MatchString(text)
}

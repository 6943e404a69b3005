// Package transcript reads the record that Claude Code keeps of a conversation:
// a file of JSON lines, projects/FOLDER/SESSION.jsonl in its configuration folder.
// With most fields left out, a turn is
//
//	{"type":"user","uuid":"u1","message":{"content":"Why?"}}
//	{"type":"assistant","uuid":"a1","parentUuid":"u1","message":{"content":[{"type":"text","text":"So."}]}}
//	{"type":"system","subtype":"turn_duration","parentUuid":"a1","durationMs":215}
//
// Where only the order of entries matters, the comments here shorten that to
//
//	user       Why?
//	assistant  So.
//	system     turn_duration
//
// Start at [Finder.Find], which returns the turns of files that may still be
// growing, and go on to [Turn.Answer], which says what a turn has come to.
//
// The format is not documented, so the package uses few of its fields, and
// skips the entries that it does not know. It never writes.
package transcript

// Package transcript reads Claude Code's record of a conversation: a file of JSON lines,
// projects/FOLDER/SESSION.jsonl in Claude Code's configuration folder. With most fields left out, a turn is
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
// Start at [Finder.Find], which returns the turns of files that may still be growing. [Turn.Answer] then summarises a turn.
//
// The format is undocumented, so the package uses few fields, and skips unknown entries. It never writes to a transcript.
package transcript

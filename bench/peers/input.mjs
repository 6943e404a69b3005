// An Ink line of input. On Enter it shows the number, length and text of the line, as in "got1:5; [hello]".
//
// It takes an Enter that arrives in one read with text, which ink-text-input would insert.
// The benchmark's tmux loop does not wait between the two.
import {Text, render, useInput} from 'ink';
import {createElement, useEffect, useState} from 'react';

function press({line, count, answer}, character) {
	if (character !== '\r') return {line: line + character, count, answer};
	return {line: '', count: count + 1, answer: `got${count + 1}:${line.length}; [${line}]`};
}

function Input() {
	const [ready, setReady] = useState(false);
	const [state, setState] = useState({line: '', count: 0, answer: ''});

	useInput(input => setState(before => [...input].reduce(press, before)));
	// Ink reads keys only after its first frame, so READY comes with the second.
	useEffect(() => setReady(true), []);

	return createElement(Text, null, `${ready ? 'READY' : ''}\n${state.answer}\n> ${state.line}`);
}

render(createElement(Input));

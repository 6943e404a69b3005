// An Ink select list of item-01 to item-30. On Enter it prints the choice, as in "picked=item-03;", and ends.
import {Box, Text, render, useApp} from 'ink';
import SelectInput from 'ink-select-input';
import {createElement, useEffect, useState} from 'react';

const names = Array.from({length: 30}, (_, i) => `item-${String(i + 1).padStart(2, '0')}`);
const items = names.map(name => ({label: name, value: name}));

function List() {
	const {exit} = useApp();
	const [ready, setReady] = useState(false);
	const [picked, setPicked] = useState();

	// Ink reads keys only after its first frame, so READY comes with the second.
	useEffect(() => setReady(true), []);
	useEffect(() => {
		if (picked) exit();
	}, [picked]);

	if (picked) return createElement(Text, null, `picked=${picked.value};`);
	return createElement(Box, {flexDirection: 'column'},
		createElement(Text, null, ready ? 'READY' : ' '),
		createElement(SelectInput, {items, limit: 10, onSelect: setPicked}));
}

render(createElement(List));

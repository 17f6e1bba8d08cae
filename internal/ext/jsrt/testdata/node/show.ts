/** Prints values in a form that depends on nothing under test. */
export function show(...values) {
	process.stdout.write(`${values.map((value) => JSON.stringify(value) ?? "undefined").join(" ")}\n`);
}

/** Returns the code, or else the name, of what an action throws. */
export function failure(action) {
	try {
		action();
	} catch (error) {
		return error.code ?? error.name;
	}
	return "no error";
}

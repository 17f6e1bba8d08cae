// Simple LaTeX math as one line of Unicode.

const GREEK =
	"alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau upsilon phi chi psi omega";
const SYMBOLS = `times × cdot · div ÷ pm ± mp ∓ le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ approx ≈ equiv ≡ sim ∼ propto ∝ infty ∞ sum ∑ prod ∏ int ∫
	partial ∂ nabla ∇ in ∈ notin ∉ subset ⊂ subseteq ⊆ cup ∪ cap ∩ emptyset ∅ forall ∀ exists ∃ neg ¬ land ∧ lor ∨ to → rightarrow → leftarrow ←
	Rightarrow ⇒ Leftrightarrow ⇔ mapsto ↦ ldots … dots … cdots ⋯ circ ∘ langle ⟨ rangle ⟩ varepsilon ε varphi φ hbar ℏ ell ℓ`;
const FUNCTIONS = /^(?:sin|cos|tan|log|ln|exp|lim|min|max|det|gcd)$/;
const PLAIN_TEXT = /^(?:text|mathrm|mathbf|mathit|operatorname)$/;
const SCRIPTS = {
	"^": ["0123456789+-=()inx", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿˣ"],
	_: ["0123456789+-=()aeijknx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₙₓ"],
} as const;

class Unsupported extends Error {}

/** Returns undefined for what is malformed, or more than symbols, scripts, fractions and roots. */
export function renderLatex(source: string): string | undefined {
	const tokens = (source.match(/\\[A-Za-z]+|\\.|\s+|./gsu) ?? []).reverse();
	try {
		let line = "";
		while (tokens.length > 0) line += atom(tokens);
		return line.replace(/ +/g, " ").trim();
	} catch (thrown) {
		if (thrown instanceof Unsupported) return undefined;
		throw thrown;
	}
}

/** Takes one atom from the tokens, which are in reverse. */
function atom(tokens: string[]): string {
	const token = tokens.pop();
	if (token === undefined || token === "}" || token === "&") throw new Unsupported();
	if (token === "^" || token === "_") return script(token, argument(tokens));
	if (token.startsWith("\\")) return command(token.slice(1), tokens);
	if (token !== "{") return token.trim() || " ";
	let group = "";
	while (tokens.at(-1) !== "}") group += atom(tokens);
	tokens.pop();
	return group;
}

function argument(tokens: string[]): string {
	if (tokens.at(-1)?.trim() === "") tokens.pop();
	return atom(tokens);
}

function grouped(text: string): string {
	return /^(?:\p{L}|[\d.]+)$/u.test(text) ? text : `(${text})`;
}

function script(kind: "^" | "_", text: string): string {
	const [from, to] = SCRIPTS[kind];
	const small = [...text.replaceAll(" ", "")].map((character) => to[from.indexOf(character)]);
	return small.every(Boolean) ? small.join("") : kind + grouped(text);
}

function command(name: string, tokens: string[]): string {
	if (name === "frac") return `${grouped(argument(tokens))}/${grouped(argument(tokens))}`;
	if (name === "sqrt" && tokens.at(-1) !== "[") return `√${grouped(argument(tokens))}`;
	if (name === "left" || name === "right") return "";
	if (PLAIN_TEXT.test(name)) return argument(tokens);
	if (FUNCTIONS.test(name) || /^[{}%$#_]$/.test(name)) return name;
	if (/^(?:[,;: ]|q?quad)$/.test(name)) return " ";
	const letter = GREEK.split(" ").indexOf(name.toLowerCase());
	if (letter >= 0) return String.fromCodePoint((name < "a" ? 0x391 : 0x3b1) + letter);
	const symbols = SYMBOLS.split(/\s+/);
	if (!symbols.includes(name)) throw new Unsupported();
	return symbols[symbols.indexOf(name) + 1] ?? "";
}

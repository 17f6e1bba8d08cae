import { direct } from "../host/ipc.ts";

export interface Token {
	type: string;
	raw: string;
	text: string;
	lang?: string;
	depth?: number;
}

/** The part of the marked library that splits a document into blocks, and makes HTML of it. */
export class Marked {
	lexer(markdown: string): Token[] {
		return direct("render.blocks", markdown);
	}

	parse(markdown: string): string {
		return direct("render.html", markdown);
	}

	use(): never {
		throw new Error('Tau\'s Marked takes no plug-ins: install the "marked" package and import it from there');
	}
}

// A tool's call as a component. As in ./messages.ts, its members have the names of Pi's private ones.

import { lacks } from "../host/lacking.ts";
import { watch } from "../host/patches.ts";
import { Box, type Component, Container, Spacer, type TUI } from "../pi-tui/index.ts";
import type { AgentToolResult } from "../types/session.ts";
import type { ToolRenderContext, ToolRenderers } from "../types/tools.ts";
import { keyHint, keyText } from "./hints.ts";
import { theme } from "./theme.ts";
import { usualRenderers } from "./usual.ts";

type Outcome = AgentToolResult & { isError?: boolean; durationMs?: number };

export class ToolExecutionComponent extends Container {
	protected toolName: string;
	protected toolCallId: string;
	protected args: unknown;
	protected toolDefinition: ToolRenderers | undefined;
	protected ui: TUI;
	protected cwd: string;
	protected outputPad: number;
	protected showImages: boolean;
	protected expanded = false;
	protected isPartial = true;
	protected executionStarted = false;
	protected argsComplete = false;
	protected result: Outcome | undefined;
	protected rendererState = {};
	protected callRendererComponent: Component | undefined;
	protected resultRendererComponent: Component | undefined;
	protected contentBox = new Box(1, 1);
	protected selfRenderContainer = new Container();

	constructor(
		toolName: string,
		toolCallId: string,
		args: unknown,
		options: { outputPad?: number; showImages?: boolean } | undefined,
		toolDefinition: ToolRenderers | undefined,
		ui: TUI,
		cwd: string,
	) {
		super();
		this.toolName = toolName;
		this.toolCallId = toolCallId;
		this.args = args;
		this.toolDefinition = toolDefinition;
		this.ui = ui;
		this.cwd = cwd;
		this.outputPad = options?.outputPad ?? 1;
		this.showImages = options?.showImages ?? false;
		this.children = [new Spacer(), this.getRenderShell() === "self" ? this.selfRenderContainer : this.contentBox];
		this.updateDisplay();
	}

	updateArgs(args: unknown): void {
		this.args = args;
		this.updateDisplay();
	}

	setArgsComplete(): void {
		this.argsComplete = true;
		this.updateDisplay();
	}

	markExecutionStarted(): void {
		this.executionStarted = true;
		this.updateDisplay();
	}

	updateResult(result: Outcome, isPartial = false): void {
		this.result = result;
		this.isPartial = isPartial;
		this.updateDisplay();
	}

	setExpanded(expanded: boolean): void {
		this.expanded = expanded;
		this.updateDisplay();
	}

	setOutputPad(outputPad: number): void {
		this.outputPad = outputPad;
		this.updateDisplay();
	}

	// It draws no images, so these have nothing to do.
	setShowImages(): void {}
	setImageWidthCells(): void {}

	override invalidate(): void {
		super.invalidate();
		this.updateDisplay();
	}

	protected getCallRenderer(): ToolRenderers["renderCall"] {
		return this.toolDefinition?.renderCall;
	}

	protected getResultRenderer(): ToolRenderers["renderResult"] {
		return this.toolDefinition?.renderResult;
	}

	protected getRenderShell(): string {
		return this.toolDefinition?.renderShell ?? "default";
	}

	/** Always true, since Tau has a view of every tool. */
	protected hasRendererDefinition(): boolean {
		return true;
	}

	protected getTextOutput(): string {
		return (this.result?.content ?? []).flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
	}

	protected getRenderContext(lastComponent: Component | undefined): ToolRenderContext {
		const { args, toolCallId, cwd, outputPad, showImages, executionStarted, argsComplete, isPartial, expanded } = this;
		const invalidate = () => {
			this.invalidate();
			this.ui.requestRender();
		};
		return {
			...{ args, toolCallId, cwd, outputPad, showImages, executionStarted, argsComplete, isPartial, expanded },
			...{ keyHint, keyText, invalidate, lastComponent, state: this.rendererState },
			...{ isError: this.result?.isError ?? false, durationMs: this.result?.durationMs },
		};
	}

	protected createCallFallback(): Component {
		return usualRenderers(this.toolName).renderCall(this.args, theme, this.getRenderContext(undefined));
	}

	protected createResultFallback(): Component | undefined {
		const context = this.getRenderContext(undefined);
		return this.result && usualRenderers(this.toolName).renderResult(this.result, context, theme, context);
	}

	protected updateDisplay(): void {
		const { args, result, expanded, isPartial } = this;
		this.callRendererComponent = unlessItThrows(() =>
			this.getCallRenderer()?.(args, theme, this.getRenderContext(this.callRendererComponent)),
		);
		this.resultRendererComponent = unlessItThrows(() => {
			const context = this.getRenderContext(this.resultRendererComponent);
			return result && this.getResultRenderer()?.(result, { expanded, isPartial }, theme, context);
		});
		const head = this.callRendererComponent ?? this.createCallFallback();
		const body = result && (this.resultRendererComponent ?? this.createResultFallback());
		const token = isPartial ? "toolPendingBg" : result?.isError ? "toolErrorBg" : "toolSuccessBg";
		this.contentBox.setBgFn((line) => theme.bg(token, line));
		this.contentBox.setPaddingX(this.outputPad);
		for (const shell of [this.contentBox, this.selfRenderContainer]) shell.children = body ? [head, body] : [head];
	}
}

/** Renderers often fail on arguments that have not all arrived. The usual view then takes over. */
function unlessItThrows(render: () => Component | undefined): Component | undefined {
	try {
		return render();
	} catch {
		return undefined;
	}
}

lacks(ToolExecutionComponent, "formatToolExecution createResultRegion");
watch(ToolExecutionComponent, ["tool"]);

// What Pi's pi-tui exports and Tau does not have.

import { lacking } from "../host/lacking.ts";
import { lackingClass } from "../host/patches.ts";

const goDraws = "Tau draws the screen in Go; use the `tui` that a factory is given.";

// The terminal and its renderers
export const ProcessTerminal = lackingClass("ProcessTerminal", goDraws);
export const StdinBuffer = lackingClass("StdinBuffer", goDraws);
export const TuiAltScreen = lackingClass("TuiAltScreen", goDraws);
export const TuiMainScreen = lackingClass("TuiMainScreen", goDraws);

// What changes Pi's idea of the terminal
export const setCapabilities = lacking("setCapabilities", goDraws);
export const setCapabilityOverrides = lacking("setCapabilityOverrides", goDraws);
export const setCellDimensions = lacking("setCellDimensions", goDraws);
export const setImageTranscoder = lacking("setImageTranscoder", goDraws);
export const setKittyProtocolActive = lacking("setKittyProtocolActive", goDraws);

// The inner parts of Pi's terminal and themes
export const colorToOkhsl = lacking("colorToOkhsl");
export const formatProgramResume = lacking("formatProgramResume");
export const formatProgramResumeClear = lacking("formatProgramResumeClear");
export const formatProgramStatus = lacking("formatProgramStatus");
export const getNativeClipboard = lacking("getNativeClipboard");
export const oklabToOkhslLightness = lacking("oklabToOkhslLightness");
export const parseTerminalColorSchemeReport = lacking("parseTerminalColorSchemeReport");
export const takeProgramResumeToken = lacking("takeProgramResumeToken");

import { constants } from "../fs/arguments.ts";
import { signals } from "./process.ts";

export default { ...constants, ...signals() };

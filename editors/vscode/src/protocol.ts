// The server's own messages, as docs/lsp.md describes them.
import type { Range } from "vscode-languageclient";

export interface LineRange {
  start: number;
  end: number;
}

export interface LineValues {
  line: number;
  columns: string;
  labelled: string;
}

export interface Region {
  range: Range;
  class: string;
  color: string;
  message: string;
  words: Range[];
}

/** The `data` of a diagnostic. */
export interface FindingData {
  color: string;
  words: Range[];
}

export interface Annotations {
  version: number;
  model: string;
  verdict: { label: string | null; check: "pass" | "fail" | null; findings: number; text: string; detail: string };
  legend: string;
  lines: LineValues[];
  regions: Region[];
}

export interface ModelInUse {
  message: string;
  droppedWish: boolean;
}

export interface Choices {
  models: { name: string; description: string }[];
  channels: { name: string; label: string; description: string; shown: boolean }[];
}

// Class names, file names and models are the user's text, and must never be read as markup.

/** Status bar items and pickers draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

/** Notifications turn `[text](target)` into a link, which can run a command. They have no escape for it. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function messageOf(error: unknown): string {
  return withoutLinks(error instanceof Error ? error.message : String(error));
}

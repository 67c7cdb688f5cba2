import { wordsOf } from "../../src/annotate/vocabulary.js";
import { useKeys } from "../keys.js";
import { words } from "../parts.js";

interface Props<Word extends string> {
  title: string;
  shortcut?: string;
  meanings: Record<Word, string>;
  value: Word | undefined;
  onPick(word: Word | undefined): void;
}

/** One word of a vocabulary. The shortcut steps through the words, and then back to none. */
export function Choice<Word extends string>({ title, shortcut, meanings, value, onPick }: Props<Word>) {
  const all = wordsOf(meanings);
  useKeys(shortcut ? { [shortcut]: () => onPick(all[value ? all.indexOf(value) + 1 : 0]) } : {});
  return (
    <label class="field" title={value && meanings[value]}>
      <span>
        {title} {shortcut && <kbd>{shortcut}</kbd>}
      </span>
      <select
        value={value ?? ""}
        onChange={({ currentTarget }) => onPick(all.find((word) => word === currentTarget.value))}
      >
        <option value="" />
        {all.map((word) => (
          <option key={word} value={word} title={meanings[word]}>
            {words(word)}
          </option>
        ))}
      </select>
    </label>
  );
}

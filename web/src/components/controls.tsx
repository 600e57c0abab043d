import { ChevronDown, Search } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { setParams, useParams } from "../lib/url.ts";
import { Icon } from "./Icon.tsx";

export interface Option {
  value: string;
  label: string;
}

interface ChoiceProps {
  label: string;
  options: readonly Option[];
  value: string;
  onChange: (value: string) => void;
}

/** A few choices, all in view. */
export function Segmented({ label, options, value, onChange }: ChoiceProps) {
  return (
    <fieldset class="segmented" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}

export function Select({ label, options, value, onChange }: ChoiceProps) {
  const listed = options.some((option) => option.value === value);
  return (
    <span class="select">
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {(listed ? options : [...options, { value, label: value }]).map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <Icon of={ChevronDown} size={14} />
    </span>
  );
}

/** A drop-down list kept in the URL parameter `name`; its first entry, `any`, removes the parameter. */
export function ParamSelect(props: { name: string; label: string; any: string; options: readonly Option[] }) {
  return (
    <Select
      label={props.label}
      options={[{ value: "", label: props.any }, ...props.options]}
      value={useParams().get(props.name) ?? ""}
      onChange={(value) => setParams({ [props.name]: value })}
    />
  );
}

const TYPING_PAUSE_MS = 300;

/** A search box kept in the URL parameter `name`. */
export function ParamSearch({ name, label }: { name: string; label: string }) {
  const applied = useParams().get(name) ?? "";
  const [typed, setTyped] = useState(applied);
  useEffect(() => setTyped((text) => (text.trim() === applied ? text : applied)), [applied]);
  useEffect(() => {
    if (typed.trim() === applied) return;
    const timer = setTimeout(() => setParams({ [name]: typed.trim() }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [name, typed, applied]);
  return (
    <label class="search">
      <Icon of={Search} size={14} />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
    </label>
  );
}

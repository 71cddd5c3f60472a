// The two functions that `page.js` puts before the modules.
declare function formatValue(value: number, unit: string): string
declare function printable(text: string): string

const STEPS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Where a cell's label and decision stand among its question's labels. */
export function placeOf(cell: Element): { row: number; column: number } {
  const [row, column] = String(cell.getAttribute('value')).split(',');
  return { row: Number(row), column: Number(column) };
}

/** A matrix is one stop for Tab, and the arrow keys go between the cells that hold cases. */
export function moveInMatrix(event: KeyboardEvent): void {
  const { target: from, key } = event;
  const step = STEPS[key];
  if (!(from instanceof HTMLButtonElement) || !step || event.altKey || event.metaKey) return;
  const matrix = from.closest('.matrix');
  if (!matrix) return;
  event.preventDefault();
  const origin = placeOf(from);
  const ahead = [...matrix.querySelectorAll('button')].flatMap((cell) => {
    const { row, column } = placeOf(cell);
    const [down, right] = [row - origin.row, column - origin.column];
    const isAhead = step[0] === 0 ? down === 0 && right * step[1] > 0 : down * step[0] > 0;
    return isAhead ? [{ cell, rows: Math.abs(down), columns: Math.abs(right) }] : [];
  });
  const to = ahead.sort((a, b) => a.rows - b.rows || a.columns - b.columns)[0]?.cell;
  if (!to) return;
  from.tabIndex = -1;
  to.tabIndex = 0;
  to.focus();
}

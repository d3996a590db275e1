const STEPS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

const placeOf = (cell: HTMLButtonElement): number[] => cell.value.split(',').map(Number);

/** A matrix is one stop for Tab, and the arrow keys go between the cells that hold cases. */
export function moveInMatrix(event: KeyboardEvent): void {
  const from = (event.target as Element).closest<HTMLButtonElement>('.matrix button');
  const step = STEPS[event.key];
  if (!from || !step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [row, column] = placeOf(from);
  const ahead = [...from.closest('table')!.querySelectorAll('button')].flatMap((cell) => {
    const [ownRow, ownColumn] = placeOf(cell);
    const [down, right] = [ownRow! - row!, ownColumn! - column!];
    const isAhead = step[0] === 0 ? down === 0 && right * step[1] > 0 : down * step[0] > 0;
    return isAhead ? [{ cell, rows: Math.abs(down), columns: Math.abs(right) }] : [];
  });
  const to = ahead.sort((a, b) => a.rows - b.rows || a.columns - b.columns)[0]?.cell;
  if (!to) return;
  from.tabIndex = -1;
  to.tabIndex = 0;
  to.focus();
}

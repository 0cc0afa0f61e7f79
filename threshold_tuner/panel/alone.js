// Mounts a chart that no slider moves, as a Streamlit component.

const drawn = new WeakMap();

export default function ({ data, parentElement }) {
  const remove = () => {
    drawn.get(parentElement)?.chart?.remove();
    drawn.get(parentElement)?.root.remove();
    drawn.delete(parentElement);
  };
  if (drawn.get(parentElement)?.spec !== data.spec) {
    remove();
    const [root, plotly, alone] = [addElement(parentElement, "div", "tt-panel"), loadPlotly(data.plotly), JSON.parse(data.spec)];
    root.innerHTML = data.markup;
    listenToSaving(root, { alone }, plotly, () => ({ caption: drawn.get(parentElement).caption }));
    const box = root.querySelector("[data-chart]");
    drawn.set(parentElement, { root, spec: data.spec, chart: box && new LiveChart(box, alone, plotly) });
  }
  drawn.get(parentElement).caption = data.caption;
  return remove;
}

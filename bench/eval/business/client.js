// The business apps share this script.
const h = React.createElement;

// useRecords loads the app's records. Its send function makes a change, and throws the server's refusal.
function useRecords() {
  const [rows, setRows] = React.useState(null);
  async function send(method, id, values) {
    const path = id ? '/api/records/' + id : '/api/records';
    const response = await fetch(path, { method, body: values && JSON.stringify(values) });
    if (!response.ok) throw new Error(await response.text());
    setRows((await response.json()) ?? []);
  }
  React.useEffect(() => { send('GET'); }, []);
  return { rows, send };
}

// mentions says whether one of the texts holds the words that were searched for.
function mentions(texts, search) {
  return texts.join(' ').toLowerCase().includes(search.trim().toLowerCase());
}

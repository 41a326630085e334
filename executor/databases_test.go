package executor_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

const databasePage = `<button onclick="signIn()">Sign in</button><button onclick="renew()">Renew</button><button onclick="tell()">Tell</button>
<button onclick="fetch('/')">Idle</button><button onclick="indexedDB.deleteDatabase('auth').onsuccess = () => out.append(' Left')">Sign out</button><p id=out></p><script>
const ended = (request) => new Promise((resolve) => request.onsuccess = () => resolve(request.result));
async function inStore(name, use) {
	const opening = indexedDB.open(name, 3);
	opening.onupgradeneeded = () => {
		opening.result.createObjectStore('users', {keyPath: 'id'}).createIndex('byName', 'name', {unique: true});
		opening.result.createObjectStore('loose');
	};
	const db = await ended(opening), stores = db.transaction(['users', 'loose'], 'readwrite');
	try { return await ended(use(stores.objectStore('users'), stores.objectStore('loose'))) } finally { db.close() }
}
async function signIn() {
	const shared = {n: null}, odd = {at: new Date(5), bytes: new Uint8Array([1, 2]), map: new Map([['k', new Set([NaN])]]), twice: [shared, shared], none: undefined, pw: 'hunter2-long'};
	await inStore('auth', (users, loose) => { loose.put(odd, new Date(7)); return users.put({id: 1, name: 'ann', token: 'first'}) });
	await inStore('cache', (_, loose) => loose.put('x'.repeat(2 << 20), 1));
	await inStore('files', (_, loose) => loose.put(new Blob(['x']), 1));
	out.append(' Entered');
}
const renew = () => inStore('auth', (users) => users.put({id: 1, name: 'ann', token: 'renewed'})).then(() => out.append(' Renewed'));
async function tell() {
	const user = await inStore('auth', (users) => users.index('byName').get('ann')), odd = await inStore('auth', (_, loose) => loose.get(new Date(7)));
	await did([user.token, +odd.at, odd.bytes.join('+'), odd.map.get('k').has(NaN), odd.twice[0] === odd.twice[1], odd.twice[0].n === null, 'none' in odd, odd.pw.length].join());
	out.append(' Told');
}
const openCursor = IDBObjectStore.prototype.openCursor;
IDBObjectStore.prototype.openCursor = function () { localStorage.reads = Number(localStorage.reads ?? 0) + 1; return openCursor.call(this) };
</script>`

func TestIndexedDBIsKeptWholeAndReadOnlyAfterAWrite(t *testing.T) {
	t.Parallel()
	site, config := sitetest.New(t, map[string]string{"/": databasePage}), executor.Config{Secrets: executor.Secrets{{Name: "PW", Value: "hunter2-long"}}}
	storageAfter := func(s *session, button, shown string) string {
		s.must(click(`button "`+button+`"`), call("browser_wait_for", args{"text": shown}))
		storage, err := s.Storage(t.Context())
		require.NoError(t, err)
		return string(storage)
	}
	first := start(t, site, config).visit("/")
	assert.Contains(t, storageAfter(first, "Sign in", "Entered"), `"first"`)
	assert.Contains(t, storageAfter(first, "Renew", "Renewed"), `"renewed"`)
	storage := storageAfter(first, "Idle", "Renewed")
	storageAfter(first, "Idle", "Renewed")
	assert.Equal(t, storage, storageAfter(first, "Idle", "Renewed"), "the page counts the reads, and there was no other")
	assert.NotContains(t, storage, "hunter2")
	assert.Contains(t, storage, `"indexedDBLeftOut":[{"name":"cache","reason":"it is over 1 MB or 5,000 records"},{"name":"files","reason":"it holds a Blob"}]`)

	config.Storage = json.RawMessage(storage)
	second := start(t, site, config).visit("/")
	storageAfter(second, "Tell", "Told")
	assert.Equal(t, "renewed,5,1+2,true,true,true,true,12", second.lastDid())
	assert.NotContains(t, storageAfter(second, "Sign out", "Left"), `"auth"`)
}

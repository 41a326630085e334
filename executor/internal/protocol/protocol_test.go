package protocol_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/redact"
)

func TestASecretIsTakenOutOfAnOpsResultAsOutOfTheRestOfItsReply(t *testing.T) {
	var result protocol.TypeResult
	reply, err := protocol.Type.Order(nil, &result).ReadReply([]byte(`{
		"result": {"chosen": "hunter22", "snapshot": {"nodes": [{"role": "text", "name": "it is hunter22"}]}},
		"status": {"url": "https://example.org/?key=hunter22"}}`))
	require.NoError(t, err)

	redact.New([]redact.Secret{{Name: "KEY", Value: "hunter22"}}).Clean(&reply)
	assert.Equal(t, "{{KEY}}", result.Chosen)
	assert.Equal(t, "it is {{KEY}}", result.Snapshot.Nodes[0].Name)
	assert.Equal(t, "https://example.org/?key={{KEY}}", reply.Status.URL)
}

func TestAnOrderThatIsSentAgainKeepsNothingOfItsEarlierResult(t *testing.T) {
	var result protocol.TypeResult
	order := protocol.Type.Order(nil, &result)
	for _, reply := range []string{`{"result": {"stale": true, "chosen": "Lisbon"}}`, `{"result": {"kept": true}}`} {
		_, err := order.ReadReply([]byte(reply))
		require.NoError(t, err)
	}
	assert.Equal(t, protocol.TypeResult{Kept: true}, result)
}

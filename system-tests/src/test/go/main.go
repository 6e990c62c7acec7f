// Verifies Licet's checkpoints and proofs with Go's own code for transparency logs.
//
// The argument is a JSON file with the verifier key, some proofs, and some pairs of checkpoints with their consistency proofs.
package main

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type step struct {
	Entry       []byte
	Index, Size int64
	Hashes      []tlog.Hash
}

type proof struct {
	Record, Salt []byte
	Steps        []step
	Checkpoint   string
}

type growth struct {
	Earlier, Later string
	Hashes         []tlog.Hash
}

func open(signed string, key note.Verifier) (tlog.Tree, error) {
	opened, err := note.Open([]byte(signed), note.VerifierList(key))
	if err != nil {
		return tlog.Tree{}, err
	}
	lines := strings.Split(opened.Text, "\n")
	size, err := strconv.ParseInt(lines[1], 10, 64)
	if err != nil {
		return tlog.Tree{}, err
	}
	root, err := tlog.ParseHash(lines[2])
	return tlog.Tree{N: size, Hash: root}, err
}

// An inner root is not stated, so each place in the next entry is tried for it.
func leadsInto(inner step, entry []byte) bool {
	for at := 0; at+tlog.HashSize <= len(entry); at++ {
		var root tlog.Hash
		copy(root[:], entry[at:])
		if tlog.CheckRecord(inner.Hashes, inner.Size, root, inner.Index, tlog.RecordHash(inner.Entry)) == nil {
			return true
		}
	}
	return false
}

func checkProof(p proof, key note.Verifier) error {
	tree, err := open(p.Checkpoint, key)
	if err != nil {
		return err
	}
	commitment := hmac.New(sha256.New, p.Salt)
	commitment.Write(p.Record)
	if !bytes.HasPrefix(p.Steps[0].Entry, commitment.Sum(nil)) {
		return errors.New("the first entry does not start with the commitment")
	}
	for i := 1; i < len(p.Steps); i++ {
		if !leadsInto(p.Steps[i-1], p.Steps[i].Entry) {
			return errors.New("an entry lacks the root of the step before")
		}
	}
	last := p.Steps[len(p.Steps)-1]
	if last.Size != tree.N {
		return errors.New("the last step has another size than the checkpoint")
	}
	return tlog.CheckRecord(last.Hashes, tree.N, tree.Hash, last.Index, tlog.RecordHash(last.Entry))
}

func checkGrowth(g growth, key note.Verifier) error {
	earlier, err := open(g.Earlier, key)
	if err != nil {
		return err
	}
	later, err := open(g.Later, key)
	if err != nil {
		return err
	}
	return tlog.CheckTree(g.Hashes, later.N, later.Hash, earlier.N, earlier.Hash)
}

func must(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func main() {
	var input struct {
		Key     string
		Proofs  []proof
		Growths []growth
	}
	text, err := os.ReadFile(os.Args[1])
	must(err)
	must(json.Unmarshal(text, &input))
	key, err := note.NewVerifier(input.Key)
	must(err)
	for _, p := range input.Proofs {
		must(checkProof(p, key))
	}
	for _, g := range input.Growths {
		must(checkGrowth(g, key))
	}
	fmt.Printf("%d inclusion proofs and %d consistency proofs hold\n", len(input.Proofs), len(input.Growths))
}

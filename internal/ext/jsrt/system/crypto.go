package system

import (
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/md5"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"crypto/subtle"
	"fmt"
	"hash"
	"maps"
	"slices"
)

func cryptoFuncs() map[string]any {
	return map[string]any{
		"crypto.hashes": func() []string { return slices.Sorted(maps.Keys(hashes())) },
		"crypto.digest": digest,
		"crypto.hkdf":   deriveHKDF,
		"crypto.pbkdf2": derivePBKDF2,
		"crypto.random": randomBytes,
		"crypto.equal":  func(a, b []byte) bool { return subtle.ConstantTimeCompare(a, b) == 1 },
	}
}

func hashes() map[string]func() hash.Hash {
	return map[string]func() hash.Hash{
		"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New,
		"sha384": sha512.New384, "sha512": sha512.New,
		"sha3-256": func() hash.Hash { return sha3.New256() },
		"sha3-512": func() hash.Hash { return sha3.New512() },
	}
}

func hashNamed(name string) (func() hash.Hash, error) {
	if newHash, ok := hashes()[name]; ok {
		return newHash, nil
	}
	return nil, fmt.Errorf("unknown digest %q", name)
}

// digest is a hash, or an HMAC if there is a key.
func digest(name string, data, key []byte) ([]byte, error) {
	newHash, err := hashNamed(name)
	if err != nil {
		return nil, err
	}
	h := newHash()
	if key != nil {
		h = hmac.New(newHash, key)
	}
	h.Write(data)
	return h.Sum(nil), nil
}

func deriveHKDF(name string, secret, salt, info []byte, length uint16) ([]byte, error) {
	newHash, err := hashNamed(name)
	if err != nil {
		return nil, err
	}
	return hkdf.Key(newHash, secret, salt, string(info), int(length))
}

func derivePBKDF2(name string, password, salt []byte, iterations int, length uint16) ([]byte, error) {
	newHash, err := hashNamed(name)
	if err != nil {
		return nil, err
	}
	return pbkdf2.Key(newHash, string(password), salt, iterations, int(length))
}

func randomBytes(size uint32) []byte {
	data := make([]byte, size)
	rand.Read(data)
	return data
}

"""A pretrained encoder at work. Only this module imports PyTorch and Transformers.

Sentences are read with their heading and neighbours, in pieces of 256 tokens, without the top third
of the layers. A sentence's vector is the mean of its tokens, and its closing separator. A
citation's is the mean of its sentence, and that of its own tokens.
"""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from annotator.domain.paper import Paper, Unit

DEPTH = 2 / 3  # of the layers. Those above serve the encoder's own training task, and are not run
PIECE = 256  # tokens that are read together
HEADING = 24  # tokens


class _Read(NamedTuple):
    """A sentence's tokens, and where each starts and ends in its text."""

    unit: Unit
    tokens: list[int]
    offsets: list[tuple[int, int]]


class Network:
    def __init__(self, name: str, download: bool) -> None:
        """`name` is a folder, or a model on the Hugging Face hub. Its own code is never run."""
        transformers.logging.set_verbosity_error()  # it would list the layers that are left out
        transformers.logging.disable_progress_bar()
        how: dict[str, Any] = {"trust_remote_code": False, "local_files_only": not download}
        config = transformers.AutoConfig.from_pretrained(name, **how)
        config.num_hidden_layers = max(1, round(DEPTH * config.num_hidden_layers))
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name, **how)
        if len(tokenizer) <= 2 * len(tokenizer.all_special_ids):
            raise OSError("It has no tokenizer.")  # Transformers makes an empty one instead
        how["attn_implementation"] = None  # its configuration could name one to be downloaded
        model: Any = transformers.AutoModel.from_pretrained(name, config=config, **how)
        model = model.get_encoder() if config.is_encoder_decoder else model
        self.version = _fingerprint(model, tokenizer)
        self._tokenizer = tokenizer
        self._model = model.to(*_hardware()).eval()
        self._piece = min(PIECE, tokenizer.model_max_length)
        self._opening = [each for each in [tokenizer.cls_token_id] if each is not None]
        self._separator = tokenizer.sep_token_id or tokenizer.eos_token_id
        if self._separator is None:
            raise ValueError("Its tokenizer has no mark for the end of a sentence.")

    def encode(self, paper: Paper) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """A row for each sentence, and one for each citation. The paper must have a sentence.

        A sentence's row is the mean of its tokens and then its closing separator. A citation's
        is the mean of its own tokens. Papers are never mixed or padded, so a paper's rows do not
        depend on what else is encoded.
        """
        sentences, citations = [], list[NDArray[np.float32]]()
        for section, units in groupby(paper.sentences, lambda unit: unit.section):
            heading = self._tokenise([paper.sections[section].title], HEADING)["input_ids"][0]
            opening = self._opening + ([*heading, self._separator] if heading else [])
            for piece in self._pieces(list(units), self._piece - len(opening)):
                tokens = [token for each in piece for token in (*each.tokens, self._separator)]
                states = self._states(opening + tokens)[len(opening) :]
                for each in piece:
                    own, states = np.split(states, [len(each.tokens) + 1])
                    sentences.append(np.concatenate([own.mean(axis=0), own[-1]]))
                    citations += _of_citations(each, own)
        width = len(sentences[0]) // 2
        return np.array(sentences), np.array(citations, np.float32).reshape(-1, width)

    def _tokenise(self, texts: list[str], most: int) -> Any:
        return self._tokenizer(
            texts,
            add_special_tokens=False,
            split_special_tokens=True,  # a paper about encoders may well say "[SEP]"
            truncation=True,
            max_length=most,
            return_offsets_mapping=True,
        )

    def _pieces(self, units: Sequence[Unit], room: int) -> Iterator[list[_Read]]:
        """Whole sentences that fit together. One that does not fit alone loses its end."""
        found = self._tokenise([each.sentence.text for each in units], room - 1)
        piece: list[_Read] = []
        used = 0
        for each in map(_Read, units, found["input_ids"], found["offset_mapping"]):
            if used + len(each.tokens) + 1 > room:
                yield piece
                piece, used = [], 0
            piece.append(each)
            used += len(each.tokens) + 1
        yield piece

    def _states(self, tokens: list[int]) -> NDArray[np.float32]:
        with torch.inference_mode():
            ids = torch.tensor([tokens], device=self._model.device)
            return np.asarray(self._model(input_ids=ids).last_hidden_state[0].float().cpu().numpy())


def _of_citations(sentence: _Read, states: NDArray[np.float32]) -> Iterator[NDArray[np.float32]]:
    """One that has no token, as in the lost end of a sentence, takes the sentence's mean."""
    for citation in sentence.unit.sentence.citations:
        own = [
            place
            for place, (start, end) in enumerate(sentence.offsets)
            if start < citation.end and end > citation.start
        ]
        yield (states[own] if own else states).mean(axis=0)


def _hardware() -> tuple[torch.device, torch.dtype]:
    """A processor that lacks instructions for bfloat16 is far slower in it than in float32."""
    if gpu := torch.accelerator.current_accelerator(check_available=True):
        return gpu, torch.float32
    able = torch.cpu.get_capabilities()
    quick = able.get("avx512_bf16") or able.get("amx_bf16")
    return torch.device("cpu"), torch.bfloat16 if quick else torch.float32


def _fingerprint(model: Any, tokenizer: Any) -> str:
    """Of all that decides the vectors. A pooler is not read, and may have random weights."""
    digest = hashlib.sha256(repr((PIECE, HEADING, sorted(tokenizer.get_vocab().items()))).encode())
    for name, weights in model.named_parameters():
        if "pooler" not in name:
            digest.update(weights.detach().float().contiguous().numpy())
    return digest.hexdigest()[:16]

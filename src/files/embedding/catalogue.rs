//! The pretrained models, each pinned to a revision and to the checksums of its files.

pub(super) struct Pretrained<'a> {
    pub name: &'static str,
    pub revision: &'static str,
    /// The environment variable that names the user's own folder for it.
    pub variable: &'static str,
    pub files: &'a [PinnedFile<'a>],
}

pub(super) struct PinnedFile<'a> {
    pub path: &'static str,
    pub bytes: u64,
    pub sha256: &'a str,
}

const fn file(path: &'static str, bytes: u64, sha256: &'static str) -> PinnedFile<'static> {
    PinnedFile { path, bytes, sha256 }
}

/// In fp32, because the int8 export's vectors depend on the rest of the batch.
pub(super) const MINILM_ONNX: Pretrained = Pretrained {
    name: "Xenova/all-MiniLM-L6-v2",
    revision: "751bff37182d3f1213fa05d7196b954e230abad9",
    variable: "TOTS_EMBEDDING_MODEL",
    files: &[
        file("tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
        file("onnx/model.onnx", 90_387_606, "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"),
    ],
};

#[cfg(feature = "libtorch")]
pub(super) const MINILM_TORCH: Pretrained = Pretrained {
    name: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    variable: MINILM_ONNX.variable,
    files: &[
        file("config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
        file("modules.json", 349, "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf"),
        file("1_Pooling/config.json", 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"),
        file("sentence_bert_config.json", 53, "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"),
        file("tokenizer_config.json", 350, "acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b"),
        file("vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"),
        file("model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
    ],
};

#[cfg(feature = "libtorch")]
pub(super) const DISTILBERT_SST2: Pretrained = Pretrained {
    name: "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    revision: "714eb0fa89d2f80546fda750413ed43d93601a13",
    variable: "TOTS_SENTIMENT_MODEL",
    files: &[
        file("config.json", 629, "582122c8f414793d131e10022ce9ba04e3811a9da6389137ee2f18665b4f4d15"),
        file("vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"),
        file("model.safetensors", 267_832_558, "7c3919835e442510166d267fe7cbe847e0c51cd26d9ba07b89a57b952b49b8aa"),
    ],
};

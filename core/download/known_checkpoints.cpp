#include "core/download/known_checkpoints.h"

#include <algorithm>
#include <fstream>

#include "core/base/strings.h"
#include "core/download/hub.h"
#include "core/formats/checkpoint_memory.h"

namespace lexiscope {
namespace {

struct KnownCheckpoint {
    const char* repository;
    CheckpointSizes sizes;
    const char* licence;
    const char* about;

    std::string source() const { return fmt::format("{}{}", hubPrefix, repository); }
};

const std::vector<KnownCheckpoint>& checkpointList() {
    constexpr const char* apache = "Apache 2.0";
    constexpr uint64_t mb = 1'000'000;
    static const std::vector<KnownCheckpoint> list{
        {"google-bert/bert-base-uncased", {440 * mb, 30522, 768, 4, true}, apache, "BERT: 12 × 12 heads, lower case"},
        {"google-bert/bert-base-cased", {436 * mb, 28996, 768, 4, true}, apache, "BERT that keeps case"},
        {"google-bert/bert-base-multilingual-cased",
         {714 * mb, 119547, 768, 4, true},
         apache,
         "BERT for 104 languages"},
        {"distilbert/distilbert-base-uncased", {268 * mb, 30522, 768, 4, true}, apache, "BERT distilled to 6 layers"},
        {"FacebookAI/roberta-base", {499 * mb, 50265, 768, 4, true}, "MIT", "RoBERTa: BERT trained longer"},
        {"FacebookAI/xlm-roberta-base", {1116 * mb, 250002, 768, 4, true}, "MIT", "RoBERTa for 100 languages"},
        {"answerdotai/ModernBERT-base", {599 * mb, 50368, 768, 4, true}, apache, "BERT with rotary positions"},
        {"openai-community/gpt2", {548 * mb, 50257, 768, 4, true}, "MIT", "GPT-2: 12 × 12 heads, left to right"},
        {"distilbert/distilgpt2", {353 * mb, 50257, 768, 4, true}, apache, "GPT-2 distilled to 6 layers"},
        {"EleutherAI/pythia-70m", {166 * mb, 50304, 512, 2}, apache, "A small GPT-NeoX: 6 × 8 heads"},
        {"HuggingFaceTB/SmolLM2-135M", {269 * mb, 49152, 576, 2, true}, apache, "A small Llama: 30 × 9 heads"},
        {"HuggingFaceTB/SmolLM2-135M-Instruct",
         {269 * mb, 49152, 576, 2, true},
         apache,
         "SmolLM2, instruction-tuned for chat"},
        {"sentence-transformers/all-MiniLM-L6-v2", {91 * mb, 30522, 384}, apache, "Sentence embeddings: 6 layers"},
        {"sentence-transformers/all-mpnet-base-v2",
         {438 * mb, 30527, 768, 4, true},
         apache,
         "Sentence embeddings: 12 layers"},
        {"distilbert/distilbert-base-uncased-finetuned-sst-2-english",
         {268 * mb, 30522, 768},
         apache,
         "Fine-tuned for sentiment"},
        {"dslim/bert-base-NER", {433 * mb, 28996, 768}, "MIT", "Fine-tuned for named entities"},
        {"distilbert/distilbert-base-cased-distilled-squad",
         {261 * mb, 28996, 768},
         apache,
         "Fine-tuned for question answering"}};
    return list;
}

}  // namespace

Table knownCheckpoints() {
    Table table{{"Source", "Size", "Memory", "Licence", "About"}};
    for (const KnownCheckpoint& known : checkpointList())
        table.rows.push_back({known.source(), Cell::figure(formatBytes(known.sizes.weightBytes)),
                              Cell::figure(formatBytes(known.sizes.memory())), known.licence, known.about});
    return table;
}

std::optional<Footprint> knownFootprint(std::string_view source) {
    const auto known = std::ranges::find(checkpointList(), source, &KnownCheckpoint::source);
    if (known == checkpointList().end()) return std::nullopt;
    const HubCache cache(known->repository);
    std::string commit;
    std::ifstream(cache.reference("main")) >> commit;
    std::error_code unreadable;
    const bool cached = exists(cache.snapshot(commit) / "model.safetensors", unreadable);
    const uint64_t missing = cached ? 0 : known->sizes.weightBytes;
    return Footprint{known->repository, known->sizes.memory(), missing, missing, cache.blob({}).parent_path()};
}

}  // namespace lexiscope

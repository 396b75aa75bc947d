#include "core/models/tasks/tuning/hf_heads.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/formats/tokenizer_files.h"
#include "core/models/hf/adapter.h"
#include "core/models/hf/export.h"
#include "core/models/tasks/tuning/task_head.h"
#include "core/models/tasks/tuning/transformer_layout.h"

namespace lexiscope::neural {
namespace {

constexpr std::array<std::pair<Dataset::Kind, const char*>, 4> headClasses{
    {{Dataset::Kind::Sentences, "ForSequenceClassification"},
     {Dataset::Kind::Tokens, "ForTokenClassification"},
     {Dataset::Kind::Spans, "ForQuestionAnswering"},
     {Dataset::Kind::Choices, "ForMultipleChoice"}}};

WordList checkpointLabels(const Json& config) {
    const Json names = config.value("id2label", Json());
    const size_t count = names.is_object() ? names.size() : valueOr<size_t>(config, "num_labels", 2);
    WordList labels;
    for (size_t i = 0; i < std::min<size_t>(count, 100000) && count > 1; ++i) {
        const std::string name = valueOr(names, std::to_string(i), fmt::format("LABEL_{}", i));
        labels.add(labels.find(name) ? fmt::format("{} ({})", name, i) : name);
    }
    return labels;
}

std::string headClassOf(const HfArchitecture& architecture, Dataset::Kind kind) {
    if (architecture.options.causal || kind == Dataset::Kind::Pairs) kind = Dataset::Kind::Sentences;
    return fmt::format("{}{}", architecture.className,
                       std::ranges::find(headClasses, kind, [](const auto& each) { return each.first; })->second);
}

void rewrite(Tensor& tensor, double factor, double shift) {
    Vector values(tensor.values<float>().size());
    std::ranges::transform(tensor.values<float>(), values.begin(), [=](float value) { return factor * value + shift; });
    tensor = Tensor::of(std::move(values), tensor.shape);
}

/// Appends a GPT's task tokens to its embedding matrix, and drops its language-modelling head.
void appendTaskTokens(std::vector<nn::Parameters::Entry>& entries, Tensors& weights) {
    std::erase_if(entries, [](const nn::Parameters::Entry& entry) {
        return entry.name == "marks" || entry.name.starts_with("output.") || entry.name.starts_with("clusters.");
    });
    if (!weights.contains("marks")) return;
    nn::Parameters::Entry& embedding = *std::ranges::find(entries, "vectors", &nn::Parameters::Entry::name);
    Vector values;
    for (const char* name : {"vectors", "marks"})
        std::ranges::copy(weights.at(name).values<float>(), std::back_inserter(values));
    embedding.rows = values.size() / embedding.columns;
    weights["vectors"] = Tensor::of(std::move(values), embedding.shape());
}

void describeHead(const LabelSet& labels, Json& config) {
    for (const char* stale : {"id2label", "label2id", "num_labels", "_num_labels", "problem_type", "finetuning_task",
                              "task_specific_params", "_name_or_path"})
        config.erase(stale);
    config["architectures"] = Json::array({headClassOf(HfAdapter(config).architecture(), labels.kind)});
    if (config["model_type"] == "modernbert") config["classifier_pooling"] = "cls";
    if (labels.kind == Dataset::Kind::Spans) return;
    for (size_t i = 0; i < std::max<size_t>(1, labels.names.size()); ++i) {
        const std::string name(labels.names.size() > 0 ? labels.names[i] : "score");
        config["id2label"][std::to_string(i)] = name;
        config["label2id"][name] = i;
    }
}

}  // namespace

std::optional<TunedTask> checkpointTask(const Json& config, const Tensors& tensors) {
    const HfAdapter adapter(config);
    const std::string model = join(valueOr(config, "architectures", Words()), " ");
    const auto* head =
        std::ranges::find_if(headClasses, [&](const auto& each) { return model.ends_with(each.second); });
    if (head == headClasses.end() || !adapter.has(tensors, TaskHead::outputName(head->first) + ".weight") ||
        (adapter.isCausal() && head != headClasses.begin()))
        return std::nullopt;
    // A head here reads one token's state, and ModernBERT's may read the mean of all.
    const bool readsWholeText = head->first == Dataset::Kind::Sentences || head->first == Dataset::Kind::Choices;
    if (readsWholeText && valueOr<std::string>(config, "classifier_pooling", "cls") != "cls") return std::nullopt;
    TunedTask task{.labels = {.kind = head->first, .imported = true}, .hasTaskTokens = config.contains("task_marks")};
    const Json taskTokens = config.value("task_marks", Json());
    task.symmetric = valueOr(taskTokens, "symmetric", false);
    task.labels.mean = valueOr(taskTokens, "offset", 0.0);
    if (task.symmetric) task.labels.kind = Dataset::Kind::Pairs;
    if (valueOr(taskTokens, "choices", false)) task.labels.kind = Dataset::Kind::Choices;
    if (!task.labels.isOpen()) task.labels.names = checkpointLabels(config);
    const auto problem = valueOr<std::string>(config, "problem_type", "");
    task.labels.independent = problem == "multi_label_classification" && head == headClasses.begin();
    if (task.labels.independent && task.labels.isNumeric())
        task.labels.names.add(valueOr<std::string>(config.value("id2label", Json()), "0", "LABEL_0"));
    if (problem == "regression" && !task.labels.isNumeric() && head == headClasses.begin())
        throw Error("This model's config.json sets problem_type to regression with {}, a variant that cannot be read.",
                    countOf(task.labels.names.size(), "label"));
    std::vector<std::string_view> names(task.labels.names.size());
    for (size_t i = 0; i < names.size(); ++i) names[i] = task.labels.names[i];
    task.labels.entities = head->first == Dataset::Kind::Tokens && areEntityTags(names);
    if (head->first == Dataset::Kind::Spans) task.limit = 384;  // the usual sequence length for SQuAD
    return task;
}

Checkpoint exportTuned(const Backbone& backbone, const TunedTask& task, std::vector<nn::Parameters::Entry> entries,
                       Tensors weights) {
    const LabelSet& labels = task.labels;
    if (task.symmetric && !backbone.isCausal()) throw noEquivalent("--pairs symmetric on a BERT");
    if (backbone.isCausal()) appendTaskTokens(entries, weights);
    if (labels.isNumeric()) rewrite(weights.at("task.classes.weight"), labels.deviation, 0);
    if (labels.isNumeric() && !backbone.isCausal())
        rewrite(weights.at("task.classes.bias"), labels.deviation, labels.mean);
    Checkpoint result = exportNetwork(backbone.shape.transformer, entries, weights, backbone.config);
    describeHead(labels, result.config);
    const size_t limit = std::min(task.limit, backbone.shape.limit);
    if (!backbone.isCausal()) {
        // A tagger was trained with a space before every word, which add_prefix_space reproduces for pre-split words.
        PieceRules rules = backbone.pieces->rules();
        rules.prefixSpace = rules.prefixSpace || labels.kind == Dataset::Kind::Tokens;
        describeTokenizer(PieceTokenizer(backbone.pieces->vocabulary(), rules, backbone.pieces->pairs()), limit,
                          result);
        return result;
    }
    const bool choices = labels.kind == Dataset::Kind::Choices;
    result.config.update(
        {{"vocab_size", weights.at("vectors").shape[0]},
         {"tie_word_embeddings", true},
         {"pad_token_id", backbone.firstTaskToken()},
         {"bos_token_id", backbone.firstTaskToken()},
         {"eos_token_id", backbone.firstTaskToken() + 2},
         {"task_marks", {{"symmetric", task.symmetric}, {"choices", choices}, {"offset", labels.mean}}}});
    describeTokenizer(*backbone.lexicon, limit, result, TransformerLayout::taskTokenNames);
    if (task.symmetric) result.warnings.emplace_back("In transformers, add up the scores of a pair's two orders.");
    if (choices) result.warnings.emplace_back("In transformers, score each choice as a pair, and take the highest.");
    if (labels.isNumeric())
        result.warnings.push_back(fmt::format("Its head has no bias, so add {:g} to the score.", labels.mean));
    return result;
}

}  // namespace lexiscope::neural

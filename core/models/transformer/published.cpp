#include "core/models/transformer/published.h"

#include <QRegularExpression>

#include <array>

#include "core/base/strings.h"

namespace lexiscope::neural {
namespace {

constexpr std::array<std::string_view, 4> architectures{"gpt2", "bert", "roberta", "distilbert"};

/// Our name, and then one for each architecture. An empty one is the same as the one to its left.
using Naming = std::array<std::string_view, 1 + architectures.size()>;

// # is a layer's number. | parts tensors that lie one under another in ours.
constexpr std::array<Naming, 23> tensorNames{{
    {"vectors", "wte.weight", "embeddings.word_embeddings.weight"},
    {"wpe", "", "embeddings.position_embeddings"},
    {"segments", "", "embeddings.token_type_embeddings.weight"},
    {"ln_e", "", "embeddings.LayerNorm"},
    {"ln_f"},
    {"h.#.attn.c_attn", "",
     "encoder.layer.#.attention.self.query|encoder.layer.#.attention.self.key|encoder.layer.#.attention.self.value", "",
     "layer.#.attention.q_lin|layer.#.attention.k_lin|layer.#.attention.v_lin"},
    {"h.#.attn.c_proj", "", "encoder.layer.#.attention.output.dense", "", "layer.#.attention.out_lin"},
    {"h.#.ln_1", "", "encoder.layer.#.attention.output.LayerNorm", "", "layer.#.sa_layer_norm"},
    {"h.#.mlp.c_fc", "", "encoder.layer.#.intermediate.dense", "", "layer.#.ffn.lin1"},
    {"h.#.mlp.c_proj", "", "encoder.layer.#.output.dense", "", "layer.#.ffn.lin2"},
    {"h.#.ln_2", "", "encoder.layer.#.output.LayerNorm", "", "layer.#.output_layer_norm"},
    {"head.dense", "", "cls.predictions.transform.dense", "lm_head.dense", "vocab_transform"},
    {"head.norm", "", "cls.predictions.transform.LayerNorm", "lm_head.layer_norm", "vocab_layer_norm"},
    {"output.weight", "lm_head.weight", "cls.predictions.decoder.weight", "lm_head.decoder.weight",
     "vocab_projector.weight"},
    {"output.bias", "", "cls.predictions.bias", "lm_head.bias", "vocab_projector.bias"},
    {"pooler", "", "pooler.dense"},
    {"next", "", "cls.seq_relationship"},
    {"task.dense", "", "pooler.dense", "classifier.dense", "pre_classifier"},
    {"task.classes", "score", "classifier", "classifier.out_proj", "classifier"},
    {"task.pooler", "", "pooler.dense", "", "pre_classifier"},
    {"task.choice", "score", "classifier"},
    {"task.tags", "classifier"},
    {"task.span", "qa_outputs"},
}};

constexpr Naming widthKey{"", "n_embd", "hidden_size", "", "dim"};
constexpr Naming hiddenKey{"", "n_inner", "intermediate_size", "", "hidden_dim"};
constexpr Naming layersKey{"", "n_layer", "num_hidden_layers", "", "n_layers"};
constexpr Naming headsKey{"", "n_head", "num_attention_heads", "", "n_heads"};
constexpr Naming contextKey{"", "n_positions", "max_position_embeddings"};
constexpr Naming activationKey{"", "activation_function", "hidden_act", "", "activation"};
constexpr Naming epsilonKey{"", "layer_norm_epsilon", "layer_norm_eps"};

std::string nameIn(const Naming& naming, std::string_view architecture) {
    size_t column = 1 + (std::ranges::find(architectures, architecture) - architectures.begin());
    while (naming.at(column).empty()) --column;
    return std::string(naming.at(column));
}

std::vector<std::string> theirNames(const std::string& ours, std::string_view architecture) {
    static const QRegularExpression number(R"((?<=^h\.)\d+)");
    const QString layer = number.match(qString(ours)).captured();
    const std::string general = qString(ours).replace(number, "#").toStdString();
    const Naming& naming =
        *std::ranges::find_if(tensorNames, [&](const Naming& each) { return general.starts_with(each[0]); });
    std::vector<std::string> names;
    for (QString name : qString(nameIn(naming, architecture)).split('|'))
        names.push_back(name.replace('#', layer).toStdString() + general.substr(naming[0].size()));
    return names;
}

/// GPT-2 keeps these as [in, out].
bool isTransposed(const nn::Parameters::Entry& entry, std::string_view architecture) {
    return architecture == "gpt2" && entry.use == nn::Parameters::Use::Multiplied;
}

/// The shape of each of the tensors that make up an entry.
std::vector<size_t> theirShape(const nn::Parameters::Entry& entry, std::string_view architecture, size_t parts) {
    if (entry.isVector || entry.name.ends_with(".bias")) return {entry.rows * entry.columns / parts};
    return isTransposed(entry, architecture) ? std::vector{entry.columns, entry.rows}
                                             : std::vector{entry.rows / parts, entry.columns};
}

/// RoBERTa counts positions from one past the id of its padding token.
size_t skippedPositions(const Json& config) {
    if (valueOr<std::string>(config, "model_type", "") != "roberta") return 0;
    return 1 + std::clamp<int64_t>(valueOr<int64_t>(config, "pad_token_id", 1), 0, 100000);
}

std::string architectureOf(const Json& config) {
    std::string type = valueOr<std::string>(config, "model_type", "");
    if (std::ranges::count(architectures, type) == 0) {
        throw Error("This model's architecture is {}. Only gpt2, bert, distilbert and roberta can be read.",
                    type.empty() ? "not named by a model_type in its config.json" : inQuotes(type));
    }
    const Json usual{{"position_embedding_type", "absolute"},
                     {"scale_attn_weights", true},
                     {"scale_attn_by_inverse_layer_idx", false},
                     {"add_cross_attention", false},
                     {"auto_map", nullptr},
                     {"quantization_config", nullptr},
                     {"pruned_heads", Json::object()},
                     {"is_causal", type == "gpt2"},
                     {"is_decoder", type == "gpt2" ? config.value("is_decoder", Json()) : Json(false)}};
    for (const auto& [key, value] : usual.items()) {
        if (const Json own = config.value(key, value); own != value && !own.is_null())
            throw Error("This model's config.json sets {} to {}, a variant that cannot be read.", key, toText(own));
    }
    return type;
}

BertShape shapeOf(const Json& config, const std::string& architecture) {
    const auto size = [&](const std::string& key, size_t otherwise = 0, size_t most = 100000) {
        const Json value = config.value(key, Json()).is_null() ? Json(otherwise) : config[key];
        if (!value.is_number_integer() || value < 1 || value > most)
            throw Error("This model's config.json needs {} as a whole number from 1 to {}.", key, withCommas(most));
        return value.get<size_t>();
    };
    const auto key = [&](const Naming& naming) { return nameIn(naming, architecture); };
    const bool causal = architecture == "gpt2";
    const size_t width = size(key(widthKey));
    const size_t places = size(key(contextKey));
    TransformerShape shape{causal ? TransformerShape::Kind::Gpt : TransformerShape::Kind::Bert,
                           width,
                           size(key(hiddenKey), 4 * width, 400000),
                           size(key(layersKey), 0, 1000),
                           size(key(headsKey), 0, 1000),
                           places - std::min(places - 1, skippedPositions(config))};
    if (width % shape.heads != 0)
        throw Error("This model's config.json has {} heads, which cannot share a width of {}.", shape.heads, width);
    if (architecture != "distilbert") shape.epsilon = valueOr(config, key(epsilonKey), shape.epsilon);
    const auto activation = valueOr<std::string>(config, key(activationKey), causal ? "gelu_new" : "gelu");
    if (activation != "gelu" && activation != "gelu_new" && activation != "gelu_pytorch_tanh")
        throw Error("This model's activation is {}. Only GELU can be read.", inQuotes(activation));
    shape.activation = activation == "gelu" ? nn::Activation::ExactGelu : nn::Activation::Gelu;
    return {.transformer = shape,
            .vocabulary = size("vocab_size", 0, 10'000'000),
            .segments = causal || architecture == "distilbert" ? 0 : size("type_vocab_size", 2),
            .tied = valueOr(config, "tie_word_embeddings", true),
            .limit = std::min(shape.context, size("max_seq_length", shape.context)),
            .pooling = valueOr<std::string>(config, "pooling_mode", "") == "cls"   ? Contextual::Pooling::First
                       : valueOr<std::string>(config, "pooling_mode", "") == "max" ? Contextual::Pooling::Max
                                                                                   : Contextual::Pooling::Mean};
}

Json configOf(const TransformerShape& shape, const std::string& architecture, const Tensors& weights) {
    const bool causal = architecture == "gpt2";
    const auto key = [&](const Naming& naming) { return nameIn(naming, architecture); };
    const char* model = causal                          ? "GPT2LMHeadModel"
                        : weights.contains("next.bias") ? "BertForPreTraining"
                                                        : "BertForMaskedLM";
    return {{"model_type", architecture},
            {"architectures", Json::array({model})},
            {"vocab_size", weights.at("vectors").shape[0]},
            {key(widthKey), shape.width},
            {key(hiddenKey), shape.hidden},
            {key(layersKey), shape.layers},
            {key(headsKey), shape.heads},
            {key(contextKey), shape.context},
            {key(activationKey), causal ? "gelu_new" : "gelu"},
            {key(epsilonKey), causal ? 1e-5 : 1e-12},
            {"tie_word_embeddings", !weights.contains("output.weight")}};
}

/// What stands before the name of a tensor, unless it belongs to an output layer.
std::string prefixFor(const std::string& name, const std::string& architecture) {
    static const QRegularExpression output(R"(^(cls|lm_head|(pre_)?classifier|score|qa_outputs)\.)");
    if (qString(name).contains(output)) return "";
    if (architecture == "gpt2") return "transformer.";
    return architecture + (name.starts_with("layer.") ? ".transformer." : ".");
}

}  // namespace

Published::Published(const Json& config)
    : architecture_(architectureOf(config)),
      shape_(shapeOf(config, architecture_)),
      skippedPositions_(skippedPositions(config)) {}

bool Published::has(const Tensors& tensors, const std::string& name) const {
    return tensors.contains(theirNames(name, architecture_).front());
}

BertShape Published::shapeWith(const Tensors& tensors) const {
    BertShape shape = shape_;
    shape.predictsTokens = has(tensors, "head.dense.weight") || has(tensors, "head.norm.weight");
    shape.predictsNext = has(tensors, "next.weight");
    return shape;
}

nn::Parameters::Source Published::source(const Tensors& tensors) const {
    return [architecture = architecture_, tied = shape_.tied, offset = skippedPositions_,
            &tensors](const nn::Parameters::Entry& entry) {
        std::vector<std::string> names = theirNames(entry.name, architecture);
        // Of two tied tensors, a file keeps either one.
        const std::string twin = entry.name == "vectors" && tied ? theirNames("output.weight", architecture)[0]
                                 : entry.name == "output.bias"
                                     ? qString(names[0]).replace(".bias", ".decoder.bias").toStdString()
                                     : names[0];
        // An untied output layer has both biases, and uses only its decoder's.
        if ((!tensors.contains(names[0]) || !tied) && tensors.contains(twin)) names[0] = twin;

        std::vector<size_t> shape = theirShape(entry, architecture, names.size());
        const size_t skipped = entry.name == "wpe.weight" ? offset : 0;
        shape[0] += skipped;
        std::vector<float> joined;
        for (const std::string& name : names) {
            if (!tensors.contains(name)) throw Error("The weights lack the tensor “{}”.", name);
            requireShape(tensors.at(name), name, shape);
            const Tensor part = asFloats(tensors.at(name));
            if (names.size() == 1 && skipped == 0)
                return nn::Parameters::Stored{part, isTransposed(entry, architecture)};
            const auto values = part.values<float>().subspan(skipped * entry.columns);
            joined.reserve(entry.rows * entry.columns);
            joined.insert(joined.end(), values.begin(), values.end());
            evict(part);
        }
        return nn::Parameters::Stored{Tensor::of(std::move(joined))};
    };
}

Error noEquivalent(const std::string& setting) {
    return Error("This run has {}, which has no equivalent in transformers, so it cannot be exported for it.", setting);
}

Checkpoint publish(const TransformerShape& shape, const std::vector<nn::Parameters::Entry>& entries,
                   const Tensors& weights, const Json& config) {
    if (shape.positions == TransformerShape::Positions::Relative) throw noEquivalent("--positions relative");
    if (shape.window > 0 && shape.window + 1 < shape.context)
        throw noEquivalent(fmt::format("--window {}", shape.window));
    const std::string architecture = !config.is_null()                           ? architectureOf(config)
                                     : shape.kind == TransformerShape::Kind::Gpt ? "gpt2"
                                                                                 : "bert";
    Checkpoint result{config.is_null() ? configOf(shape, architecture, weights) : config};
    const auto add = [&](const std::string& name, std::vector<float> values, std::vector<size_t> extents) {
        if (name == theirNames("wpe.weight", architecture)[0]) {
            values.insert(values.begin(), skippedPositions(config) * shape.width, 0);
            extents[0] += skippedPositions(config);
            result.config[nameIn(contextKey, architecture)] = extents[0];
        }
        result.tensors[prefixFor(name, architecture) + name] = Tensor::of(std::move(values), std::move(extents));
    };
    // Positions that are fixed or absent go into the table, and learned ones then replace them.
    add(theirNames("wpe.weight", architecture)[0], fixedPositions(shape, shape.context), {shape.context, shape.width});
    for (const nn::Parameters::Entry& entry : entries) {
        const std::vector<std::string> names = theirNames(entry.name, architecture);
        const std::span<const float> ours = weights.at(entry.name).values<float>();
        for (size_t part = 0, size = ours.size() / names.size(); part < names.size(); ++part) {
            std::vector<float> values(size);
            for (size_t i = 0; i < size; ++i)
                values[i] = ours[isTransposed(entry, architecture) ? i % entry.rows * entry.columns + i / entry.rows
                                                                   : part * size + i];
            add(names[part], std::move(values), theirShape(entry, architecture, names.size()));
        }
    }
    return result;
}

}  // namespace lexiscope::neural

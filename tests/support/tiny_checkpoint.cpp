#include "tests/support/tiny_checkpoint.h"

#include <QFloat16>

#include <bit>
#include <numbers>

#include "core/base/random.h"

namespace lexiscope::test {
namespace {

constexpr size_t tinyVocabulary = 20;
constexpr size_t tinyHidden = 24;

void normaliseExponentials(std::vector<double>& scores) {
    double sum = 0;
    for (double& score : scores) sum += score = std::exp(score);
    for (double& score : scores) score /= sum;
}

TinyCheckpoint::Rows plus(TinyCheckpoint::Rows a, const TinyCheckpoint::Rows& b) {
    for (size_t i = 0; i < a.size(); ++i) std::ranges::transform(a[i], b[i], a[i].begin(), std::plus());
    return a;
}

}  // namespace

void appendAs(const std::string& dtype, float value, std::vector<char>& bytes) {
    const uint32_t bits = dtype == "F16" ? std::bit_cast<uint16_t>(qfloat16(value))
                                         : std::bit_cast<uint32_t>(value) >> (dtype == "BF16" ? 16 : 0);
    for (int byte = 0; byte < (dtype == "F32" ? 4 : 2); ++byte) bytes.push_back(static_cast<char>(bits >> 8 * byte));
}

// Query, key, value, mixing, first norm, widening, narrowing, second norm.
Strings TinyCheckpoint::partsOfLayer(size_t layer) const {
    const bool distilled = architecture_ == "distilbert";
    Strings parts =
        causal_ ? Strings{"attn.c_attn", "", "", "attn.c_proj", "ln_1", "mlp.c_fc", "mlp.c_proj", "ln_2"}
        : distilled
            ? Strings{"attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin",
                      "sa_layer_norm",   "ffn.lin1",        "ffn.lin2",        "output_layer_norm"}
            : Strings{
                  "attention.self.query",       "attention.self.key", "attention.self.value", "attention.output.dense",
                  "attention.output.LayerNorm", "intermediate.dense", "output.dense",         "output.LayerNorm"};
    for (std::string& part : parts)
        part = fmt::format("{}{}.{}.{}", prefix_,
                           causal_     ? "h"
                           : distilled ? "transformer.layer"
                                       : "encoder.layer",
                           layer, part);
    return parts;
}

Strings TinyCheckpoint::partsOfOutput() const {
    if (architecture_ == "bert")
        return {"cls.predictions.transform.dense", "cls.predictions.transform.LayerNorm", "cls.predictions.bias"};
    if (architecture_ == "roberta") return {"lm_head.dense", "lm_head.layer_norm", "lm_head.bias"};
    return {"vocab_transform", "vocab_layer_norm", "vocab_projector.bias"};
}

void TinyCheckpoint::add(const std::string& name, const std::vector<size_t>& shape) {
    Random random(stableHash(name));
    std::vector<char> bytes;
    for (size_t i = 0; i < shape.front() * (shape.size() > 1 ? shape.back() : 1); ++i) {
        const float value = (static_cast<float>(random.below(129)) - 64) / 64;
        values_[name].push_back(value);
        appendAs(dtype_, value, bytes);
    }
    const QString old =
        qString(name).replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
    (tensors[architecture_ == "bert" ? old.toStdString() : name] = Tensor::of(bytes, shape)).dtype = dtype_;
}

void TinyCheckpoint::addDense(const std::string& name, size_t inputs, size_t outputs) {
    add(name + ".weight", inputs == 0 ? std::vector{outputs}
                          : causal_   ? std::vector{inputs, outputs}
                                      : std::vector{outputs, inputs});
    add(name + ".bias", {outputs});
}

TinyCheckpoint::TinyCheckpoint(std::string architecture, std::string dtype)
    : architecture_(std::move(architecture)),
      dtype_(std::move(dtype)),
      causal_(architecture_ == "gpt2"),
      prefix_(causal_ ? "" : architecture_ + '.'),
      table_(causal_ ? "wte.weight" : prefix_ + "embeddings.word_embeddings.weight") {
    const bool roberta = architecture_ == "roberta";
    const size_t places = context + (roberta ? 2 : 0);
    config = {{"model_type", architecture_},
              {"vocab_size", tinyVocabulary},
              {causal_ ? "n_positions" : "max_position_embeddings", places}};
    const Strings keys = causal_ ? Strings{"n_embd", "n_head", "n_layer", "n_inner"}
                         : architecture_ == "distilbert"
                             ? Strings{"dim", "n_heads", "n_layers", "hidden_dim"}
                             : Strings{"hidden_size", "num_attention_heads", "num_hidden_layers", "intermediate_size"};
    config.update({{keys[0], width}, {keys[1], heads}, {keys[2], layers}, {keys[3], tinyHidden}});
    if (roberta) config.update({{"layer_norm_eps", 0.01}, {"type_vocab_size", 1}});
    if (causal_ || roberta) {
        tokenizerFiles["vocab.json"] =
            fmt::format(R"({{"#":0,"Ġ":1,"g":2,"o":3,"Ã":4,"©":5,"##":6,"go":7,"Ġgo":8,"Ã©":9,"Ċ":10,{}}})",
                        causal_ ? R"("<|endoftext|>":11)" : R"("<s>":11,"<pad>":12,"</s>":13,"<unk>":14,"<mask>":15)");
        tokenizerFiles["merges.txt"] = "#version: 0.2\n# #\ng o\nĠ go\nÃ ©";
    } else {
        tokenizerFiles["vocab.txt"] = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\ncafe\n##s\ncost\n$\n5\n,\n茶\ntoo\n!\ngo\n";
    }

    add(table_, {tinyVocabulary, width});
    add(causal_ ? "wpe.weight" : prefix_ + "embeddings.position_embeddings.weight", {places, width});
    addDense(causal_ ? "ln_f" : prefix_ + "embeddings.LayerNorm", 0, width);
    for (size_t layer = 0; layer < layers; ++layer) {
        const Strings parts = partsOfLayer(layer);
        for (size_t i = 0; i < (causal_ ? 1 : 3); ++i) addDense(parts[i], width, causal_ ? 3 * width : width);
        addDense(parts[3], width, width);
        addDense(parts[5], width, tinyHidden);
        addDense(parts[6], tinyHidden, width);
        for (const size_t norm : {4, 7}) addDense(parts[norm], 0, width);
    }
    if (causal_) {
        tensors["h.0.attn.bias"] = Tensor::of(std::vector<char>(4));
        return;
    }
    tensors[prefix_ + "embeddings.position_ids"] = Tensor::of(std::vector<uint64_t>(places));
    if (architecture_ != "distilbert")
        add(prefix_ + "embeddings.token_type_embeddings.weight", {roberta ? 1U : 2U, width});
    addDense(partsOfOutput()[0], width, width);
    addDense(partsOfOutput()[1], 0, width);
    add(partsOfOutput()[2], {tinyVocabulary});
}

Path TinyCheckpoint::write(const Path& folder) const {
    writeCheckpoint(folder, *this);
    return folder;
}

TinyCheckpoint::Rows TinyCheckpoint::dense(const std::string& name, const Rows& x) const {
    const std::vector<double>& weights = values_.at(name + ".weight");
    Rows y(x.size(), values_.at(name + ".bias"));
    for (size_t t = 0; t < x.size(); ++t) {
        for (size_t out = 0; out < y[t].size(); ++out) {
            for (size_t in = 0; in < x[t].size(); ++in)
                y[t][out] += x[t][in] * weights[causal_ ? in * y[t].size() + out : out * x[t].size() + in];
        }
    }
    return y;
}

TinyCheckpoint::Rows TinyCheckpoint::normed(const std::string& name, Rows x) const {
    for (std::vector<double>& row : x) {
        double mean = 0;
        double variance = config.value("layer_norm_eps", causal_ ? 1e-5 : 1e-12);
        for (const double value : row) mean += value / width;
        for (const double value : row) variance += (value - mean) * (value - mean) / width;
        for (size_t i = 0; i < width; ++i)
            row[i] =
                (row[i] - mean) / std::sqrt(variance) * values_.at(name + ".weight")[i] + values_.at(name + ".bias")[i];
    }
    return x;
}

TinyCheckpoint::Rows TinyCheckpoint::gelu(Rows x) const {
    for (std::vector<double>& row : x) {
        for (double& v : row)
            v *= 0.5 + 0.5 * (causal_ ? std::tanh(std::sqrt(2 / std::numbers::pi) * (v + 0.044715 * v * v * v))
                                      : std::erf(v / std::numbers::sqrt2));
    }
    return x;
}

TinyCheckpoint::Rows TinyCheckpoint::attend(const Strings& parts, const Rows& x, Pass& pass) const {
    const std::array<Rows, 3> projected{dense(parts[0], x), dense(parts[causal_ ? 0 : 1], x),
                                        dense(parts[causal_ ? 0 : 2], x)};
    const auto at = [&](size_t part, size_t token, size_t i) {
        return projected.at(part)[token][i + (causal_ ? part * width : 0)];
    };
    constexpr size_t size = width / heads;
    Rows attended(x.size(), std::vector<double>(width));
    for (size_t first = 0; first < width; first += size) {
        Rows& map = pass.attention.emplace_back(x.size(), std::vector<double>(x.size()));
        for (size_t query = 0; query < x.size(); ++query) {
            for (size_t key = 0; key < x.size(); ++key) {
                for (size_t i = first; i < first + size; ++i)
                    map[query][key] += at(0, query, i) * at(1, key, i) / std::sqrt(size);
                if (causal_ && key > query) map[query][key] = -INFINITY;
            }
            normaliseExponentials(map[query]);
            for (size_t key = 0; key < x.size(); ++key) {
                for (size_t i = first; i < first + size; ++i) attended[query][i] += map[query][key] * at(2, key, i);
            }
        }
    }
    return dense(parts[3], attended);
}

TinyCheckpoint::Pass TinyCheckpoint::run(const std::vector<uint32_t>& ids,
                                         const std::vector<uint32_t>& segments) const {
    const bool roberta = architecture_ == "roberta";
    Rows x(ids.size(), std::vector<double>(width));
    for (size_t t = 0; t < ids.size(); ++t) {
        for (const auto& [table, row] : std::map<std::string, size_t>{
                 {table_, ids[t]},
                 {causal_ ? "wpe.weight" : prefix_ + "embeddings.position_embeddings.weight", t + (roberta ? 2 : 0)},
                 {prefix_ + "embeddings.token_type_embeddings.weight", roberta ? 0 : segments[t]}}) {
            for (size_t i = 0; i < width && values_.contains(table); ++i) x[t][i] += values_.at(table)[row * width + i];
        }
    }
    Pass pass;
    if (!causal_) x = normed(prefix_ + "embeddings.LayerNorm", x);
    for (size_t layer = 0; layer < layers; ++layer) {
        pass.states.push_back(x);
        const Strings parts = partsOfLayer(layer);
        const auto feed = [&](const Rows& in) { return dense(parts[6], gelu(dense(parts[5], in))); };
        x = causal_ ? plus(x, attend(parts, normed(parts[4], x), pass))
                    : normed(parts[4], plus(x, attend(parts, x, pass)));
        x = causal_ ? plus(x, feed(normed(parts[7], x))) : normed(parts[7], plus(x, feed(x)));
    }
    pass.states.push_back(x = causal_ ? normed("ln_f", x) : x);
    if (!causal_) x = normed(partsOfOutput()[1], gelu(dense(partsOfOutput()[0], x)));
    for (const std::vector<double>& state : x) {
        std::vector<double>& logits = pass.probabilities.emplace_back(causal_ ? std::vector<double>(tinyVocabulary)
                                                                              : values_.at(partsOfOutput()[2]));
        for (size_t i = 0; i < tinyVocabulary * width; ++i)
            logits[i / width] += values_.at(table_)[i] * state[i % width];
        normaliseExponentials(logits);
    }
    return pass;
}

}  // namespace lexiscope::test

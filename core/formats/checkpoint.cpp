#include "core/formats/checkpoint.h"

#include <QDir>
#include <QRegularExpression>

#include <set>

#include "core/base/json_file.h"
#include "core/base/strings.h"
#include "core/formats/rows.h"

namespace lexiscope {
namespace {

const QStringList picklePatterns{"pytorch_model*.bin", "*.pt", "*.pth", "*.ckpt", "*.pkl"};

QStringList filesLike(const Path& folder, const QStringList& patterns) {
    return QDir(qString(folder.string())).entryList(patterns, QDir::Files, QDir::Name);
}

bool isPickle(const Path& path) {
    return QDir::match(picklePatterns, qString(path.filename().string()));
}

std::vector<std::string> weightFilesIn(const Path& folder) {
    if (exists(folder / "model.safetensors")) return {"model.safetensors"};
    if (const Path index = folder / "model.safetensors.index.json"; exists(index)) return shardsOf(index);
    if (const QStringList others = filesLike(folder, {"*.safetensors"}); others.size() == 1)
        return {others[0].toStdString()};
    if (!filesLike(folder, picklePatterns).empty()) throw onlyPickled(folder.string());
    throw Error("{} has no weights: model.safetensors is missing.", folder.string());
}

std::string poolingModeIn(const Path& file) {
    const nlohmann::json config = readJsonFile(file);
    if (config.is_null()) throw Error("{} is missing, though modules.json names its folder.", file.string());
    std::vector<std::string> modes;
    for (const auto& [key, value] : config.items()) {
        if (key.starts_with("pooling_mode_") && value == true) modes.push_back(key.substr(key.find("mode_") + 5));
        if (key == "pooling_mode") std::ranges::copy_if(value, std::back_inserter(modes), &nlohmann::json::is_string);
    }
    // Sentence embeddings are normalised to length 1, so mean_tokens and mean_sqrt_len_tokens give the same result.
    for (const char* known : {"cls", "mean", "max"}) {
        if (modes.size() == 1 && modes[0].starts_with(known)) return known;
    }
    throw Error("{} asks for the pooling mode {}. Only one of cls, mean and max can be read.", file.string(),
                inQuotes(join(modes, " and ")));
}

/// Adds a sentence-transformers model's own settings to its config, and throws for any that is not implemented.
void addSentenceSettings(const Path& folder, Json& config) {
    const Json module = readJsonFile(folder / "sentence_bert_config.json");
    const Json model = readJsonFile(folder / "config_sentence_transformers.json");
    const auto refuse = [](const char* file, const char* key) {
        throw Error("This model's {} sets {}, which cannot be read.", file, key);
    };
    if (!valueOr<std::string>(model, "default_prompt_name", "").empty())
        refuse("config_sentence_transformers.json", "default_prompt_name");
    if (valueOr(model, "truncate_dim", 0) > 0) refuse("config_sentence_transformers.json", "truncate_dim");
    if (module.contains("processing_kwargs") && !module["processing_kwargs"].empty())
        refuse("sentence_bert_config.json", "processing_kwargs");
    if (module.contains("max_seq_length")) config["max_seq_length"] = module["max_seq_length"];
    const std::optional<std::string> pooling = poolingFileOf(folder);
    if (!pooling) return;
    config["pooling_mode"] = poolingModeIn(folder / *pooling);

    const nlohmann::json tokenizer = readJsonFile(folder / "tokenizer_config.json");
    const auto setting = [&](const char* key) { return tokenizer.contains(key) ? tokenizer[key] : nlohmann::json(); };
    // Lower-casing the text first changes nothing if the tokeniser does so anyway.
    if (valueOr(module, "do_lower_case", false) && setting("do_lower_case") != true)
        refuse("sentence_bert_config.json", "do_lower_case");
    // Newer versions leave the length to the tokeniser, whose huge default stands for no limit.
    if (const nlohmann::json length = setting("model_max_length");
        valueOr(module, "max_seq_length", 0) == 0 && length.is_number_unsigned() && length <= 100'000)
        config["max_seq_length"] = length.get<size_t>();
}

}  // namespace

Error onlyPickled(const std::string& model) {
    return Error(
        "{} has its weights only as a pickle, which can run code as it loads and so is never read. Use a copy in "
        "safetensors.",
        model);
}

bool looksLikeCheckpoint(const Path& path) {
    if (!is_directory(path))
        return exists(path) &&
               (path.extension() == ".safetensors" || path.filename() == "config.json" || isPickle(path));
    if (!filesLike(path, {"*.safetensors", "pytorch_model*.bin"}).empty()) return true;
    return exists(path / "config.json") && filesLike(path, {"*.tsv", "*.tsv.gz"}).empty();
}

Path checkpointFolder(const Path& path) {
    if (is_directory(path)) return path;
    Path folder = absolute(path).parent_path();
    if (isPickle(path) && !exists(folder / "model.safetensors")) throw onlyPickled(path.string());
    if (path.extension() != ".safetensors") return folder;
    const size_t tensors = readSafetensors(path).size();
    if (!exists(folder / "config.json")) {
        throw Error("{} holds {}, but is not a whole model: there is no config.json beside it.", path.string(),
                    countOf(tensors, "tensor"));
    }
    if (std::ranges::count(weightFilesIn(folder), path.filename().string()) == 0)
        throw Error("{} is not among the weights of the model beside it. Give it a folder of its own.", path.string());
    return folder;
}

nlohmann::json readJsonFile(const Path& path) {
    if (!exists(path)) return {};
    const std::string text = join(readLines(path), "\n");
    if (text.starts_with("version https://git-lfs"))
        throw Error("{} is only a Git LFS pointer. Fetch it with git lfs pull.", path.string());
    const size_t mostKeys = path.filename() == "config.json" ? limits::jsonKeys : limits::pieces;
    const bool isList = path.filename() == "modules.json";
    nlohmann::json value = nlohmann::json::parse(boundedJson(text, path.string(), mostKeys), nullptr, false);
    if (isList ? !value.is_array() : !value.is_object())
        throw Error("{} is cut off or damaged: it is not a JSON {}.", path.string(), isList ? "list" : "object");
    return value;
}

std::optional<std::string> poolingFileOf(const Path& folder) {
    static const QRegularExpression plainName(R"(^\w[\w.-]*$)");
    std::optional<std::string> file;
    for (const Json module : readJsonFile(folder / "modules.json")) {
        const QString kind = qString(valueOr<std::string>(module, "type", "")).section('.', -1);
        const auto path = valueOr<std::string>(module, "path", "");
        if (kind == "Pooling" && qString(path).contains(plainName)) {
            file = path + "/config.json";
        } else if (kind != "Normalize" && (kind != "Transformer" || !path.empty())) {
            throw Error(
                "This model's modules.json has the module {} in {}. Only Transformer, Pooling and Normalize can be "
                "read.",
                inQuotes(kind.toStdString()), inQuotes(path));
        }
    }
    return file;
}

Json readCheckpointConfig(const Path& folder) {
    Json config = readJsonFile(folder / "config.json");
    if (config.is_null()) throw Error("{} has no config.json, which says what kind of model it is.", folder.string());
    addSentenceSettings(folder, config);
    return config;
}

std::vector<std::string> shardsOf(const Path& index) {
    std::set<std::string> names;
    for (const auto& name : readJsonFile(index).value("weight_map", nlohmann::json::object())) {
        if (name.is_string()) names.insert(Path(name.get<std::string>()).filename().string());
    }
    return {names.begin(), names.end()};
}

Tensors readCheckpointTensors(const Path& folder) {
    static const QRegularExpression prefix(R"(^(transformer|bert|distilbert|roberta|mpnet|gpt_neox|model)\.)");
    static const QRegularExpression buffer(R"((\.att(entio)?n\.(masked_)?bias|position_ids|inv_freq)$)");
    Tensors plain;
    for (const std::string& file : weightFilesIn(folder)) {
        for (const auto& [name, tensor] : readSafetensors(folder / file)) {
            // DistilBERT's layers are under "distilbert.transformer.", so that prefix may come twice.
            QString own = qString(name).remove(prefix).remove(prefix);
            own.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias");
            if (!own.contains(buffer)) plain[own.toStdString()] = tensor;
        }
    }
    return plain;
}

std::vector<Path> modelFilesIn(const Path& folder) {
    const QStringList patterns{"config.json",
                               "generation_config.json",
                               "model*.safetensors",
                               "model.safetensors.index.json",
                               "pytorch_model*.bin*",
                               "tokenizer.json",
                               "tokenizer_config.json",
                               "vocab.txt",
                               "vocab.json",
                               "merges.txt",
                               "added_tokens.json",
                               "special_tokens_map.json",
                               "modules.json",
                               "sentence_bert_config.json",
                               "config_sentence_transformers.json"};
    std::vector<Path> files;
    for (const QString& name : filesLike(folder, patterns)) files.push_back(folder / name.toStdString());
    return files;
}

void writeCheckpoint(const Path& folder, const Checkpoint& checkpoint) {
    if (exists(folder) && !is_directory(folder))
        throw Error("{} is a file, and a checkpoint needs a folder.", folder.string());
    create_directories(folder);
    saveSafetensors(folder / "model.safetensors", checkpoint.tensors, {{"format", "pt"}});
    for (const Path& file : modelFilesIn(folder)) {
        if (file.filename() != "model.safetensors") remove(file);
    }
    for (const auto& [name, contents] : checkpoint.tokenizerFiles) writeFile(folder / name, contents);
    writeFile(folder / "config.json", toText(checkpoint.config, 2) + '\n');
}

}  // namespace lexiscope

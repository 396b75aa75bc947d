#include "core/models/imported/elmo.h"

#include <QDir>

#include "core/base/strings.h"
#include "core/formats/checkpoint.h"
#include "core/formats/hdf5_file.h"
#include "core/models/common/family.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/recurrent/elmo/elmo_model.h"

namespace lexiscope::neural {
namespace {

const QStringList optionFiles{"*options*.json"};
const QStringList weightFiles{"*.hdf5", "*.h5"};

bool isOneOf(const Path& path, const QStringList& patterns) {
    return QDir::match(patterns, qString(path.filename().string()));
}

/// Returns `path` if it matches the patterns, or else the one matching file in its folder whose name fits best.
Path elmoFile(const Path& path, const QStringList& patterns, const char* what) {
    if (!is_directory(path) && isOneOf(path, patterns)) return path;
    const Path folder = is_directory(path) ? path : absolute(path).parent_path();
    QStringList names = QDir(qString(folder.string())).entryList(patterns, QDir::Files, QDir::Name);
    const QString twin = qString(path.stem().string()).remove("options").remove("weights") + what;
    for (const QString& hint : {twin, QString(what)}) {
        if (names.filter(hint).size() == 1) names = names.filter(hint);
    }
    if (names.size() == 1) return folder / names[0].toStdString();
    throw Error(
        "An ELMo needs its options.json and its HDF5 weights in one folder, and {} has {} that could be the {}.",
        folder.string(), names.empty() ? "nothing" : countOf(names.size(), "file"), what);
}

ElmoShape elmoShapeOf(const Json& options) {
    const auto at = [&](const std::string& pointer) {
        return options.contains(Json::json_pointer(pointer)) ? options.at(Json::json_pointer(pointer)) : Json();
    };
    const auto size = [&](const std::string& pointer, size_t least = 1, size_t most = 65536) {
        if (const Json value = at(pointer); value.is_number_integer() && value >= least && value <= most)
            return value.get<size_t>();
        throw Error("This ELMo's options need {} as a whole number from {} to {}.", pointer.substr(1), least,
                    withCommas(most));
    };
    const auto limit = [&](const std::string& pointer) {
        return at(pointer).is_number() && at(pointer) > 0 ? at(pointer).get<float>() : INFINITY;
    };
    if (!at("/char_cnn").is_object())
        throw Error("These options have no char_cnn. Only an ELMo that reads characters can be imported.");
    const Json activation = at("/char_cnn/activation");
    if (activation != "relu" && activation != "tanh")
        throw Error("This ELMo's activation is {}. Only relu and tanh can be read.", toText(activation));
    CharacterShape characters{size("/char_cnn/embedding/dim"),
                              {},
                              size("/char_cnn/n_highway", 0, 100),
                              size("/char_cnn/max_characters_per_token", 3),
                              activation == "relu"};
    for (size_t i = 0; i < std::max<size_t>(1, at("/char_cnn/filters").size()); ++i)
        characters.filters.emplace_back(size(fmt::format("/char_cnn/filters/{}/0", i), 1, characters.longestWord),
                                        size(fmt::format("/char_cnn/filters/{}/1", i)));
    return {characters,
            size("/lstm/projection_dim"),
            size("/lstm/dim"),
            size("/lstm/n_layers", 1, 100),
            at("/lstm/use_skip_connections") == true,
            limit("/lstm/cell_clip"),
            limit("/lstm/proj_clip")};
}

/// Converts the published tensors to our names and layout. Their weight matrices are (inputs, outputs).
class ElmoConverter {
public:
    ElmoConverter(Tensors theirs, const ElmoShape& shape) : theirs_(std::move(theirs)) {
        const CharacterShape& characters = shape.characters;
        const size_t features = characters.features();
        ours["characters"] = checked("char_embed", {CharacterShape::symbols, characters.embedding});
        for (size_t i = 0; i < characters.filters.size(); ++i) {
            const auto [width, count] = characters.filters[i];
            addLinear(fmt::format("convolutions.{}", i), "CNN/", fmt::format("cnn_{}", i),
                      {1, width, characters.embedding, count});
        }
        for (size_t i = 0; i < characters.highways; ++i) {
            addLinear(fmt::format("highways.{}.transform", i), fmt::format("CNN_high_{}/", i), "transform",
                      {features, features});
            addLinear(fmt::format("highways.{}.gate", i), fmt::format("CNN_high_{}/", i), "carry",
                      {features, features});
        }
        addLinear("projection", "CNN_proj/", "proj", {features, shape.width});
        for (size_t i = 0; i < 2 * shape.layers; ++i) {
            addLstm(fmt::format("{}.{}.", TwoWayLm::directionNames.at(i % 2), i / 2),
                    fmt::format("RNN_{}/RNN/{}LSTMCell/", i % 2,
                                shape.layers > 1 ? fmt::format("MultiRNNCell/Cell{}/", i / 2) : ""),
                    shape);
        }
    }

    Tensors ours;

private:
    const Tensor& checked(const std::string& name, const std::vector<size_t>& shape) const {
        if (!theirs_.contains(name))
            throw Error("The weights lack “{}”, so they are not those of an ELMo with these options.", name);
        requireShape(theirs_.at(name), name, shape);
        return theirs_.at(name);
    }

    /// With `gates`, TensorFlow's order (input, candidate, forget, output) becomes ours.
    static Vector transposed(std::span<const float> values, size_t outputs, bool gates = false) {
        const size_t inputs = values.size() / outputs;
        Vector result(values.size());
        for (size_t output = 0; output < outputs; ++output) {
            const size_t gate = gates ? output / (outputs / 4) : 0;
            const size_t from = gate == 1 ? output + outputs / 4 : gate == 2 ? output - outputs / 4 : output;
            for (size_t input = 0; input < inputs; ++input)
                result[output * inputs + input] = values[input * outputs + from];
        }
        return result;
    }

    void addMatrix(const std::string& name, std::span<const float> values, size_t outputs, bool gates = false) {
        ours[name] = Tensor::of(transposed(values, outputs, gates), {outputs, values.size() / outputs});
    }

    void addLinear(const std::string& name, const std::string& group, const std::string& suffix,
                   const std::vector<size_t>& shape) {
        addMatrix(name + ".weight", checked(group + "W_" + suffix, shape).values<float>(), shape.back());
        ours[name + ".bias"] = checked(group + "b_" + suffix, {shape.back()});
    }

    void addLstm(const std::string& name, const std::string& group, const ElmoShape& shape) {
        const size_t sums = 4 * shape.hidden;
        const auto both = checked(group + "W_0", {2 * shape.width, sums}).values<float>();
        addMatrix(name + "input.weight", both.first(both.size() / 2), sums, true);
        addMatrix(name + "recurrent.weight", both.last(both.size() / 2), sums, true);
        addMatrix(name + "projection.weight", checked(group + "W_P_0", {shape.hidden, shape.width}).values<float>(),
                  shape.width);
        Vector bias = transposed(checked(group + "B", {sums}).values<float>(), sums, true);
        for (float& forget : std::span(bias).subspan(shape.hidden, shape.hidden))
            forget += 1;  // TensorFlow adds this forget bias at run time.
        ours[name + "input.bias"] = Tensor::of(std::move(bias));
    }

    Tensors theirs_;
};

}  // namespace

bool looksLikeElmo(const Path& path) {
    if (!is_directory(path)) return exists(path) && isOneOf(path, optionFiles + weightFiles);
    const QDir folder(qString(path.string()));
    return !folder.entryList(optionFiles).empty() ||
           (!folder.entryList(weightFiles).empty() && !folder.exists("config.json"));
}

ImportedCheckpoint importElmo(const Path& path) {
    const Json options = readJsonFile(elmoFile(path, optionFiles, "options"));
    const ElmoShape shape = elmoShapeOf(options);
    Tensors weights = ElmoConverter(readHdf5(elmoFile(path, weightFiles, "weights")), shape).ours;
    weights["options"] = storeJson(options);
    return {importedElmoFamily().name,
            {{"dim", shape.width}, {"hidden", shape.hidden}, {"layers", shape.layers}, {"tokenizer", "whitespace"}},
            {0, 2 * shape.width, ElmoNetwork(shape).parameters().count()},
            std::move(weights)};
}

Family importedElmoFamily() {
    return {.name = "imported-elmo",
            .title = "Imported ELMo",
            .summary = "An ELMo trained elsewhere.",
            .capabilities = {Contextual::capability, Traceable::capability},
            .declaration = shapeDeclaration({"dim", "hidden", "layers"}) + only(wordDeclaration(), {"tokenizer"}),
            .load = [](const Tensors& weights, const Settings& settings) {
                return std::make_shared<ElmoModel>(ElmoNetwork(elmoShapeOf(loadJson(weights, "options"))),
                                                   TextSettings::from(settings.json()), weights);
            }};
}

}  // namespace lexiscope::neural

#include "tests/support/tiny_elmo.h"

#include <hdf5.h>

#include <cmath>

#include "core/base/random.h"

namespace lexiscope::test {
namespace {

constexpr size_t elmoWidth = 3;
constexpr size_t elmoCells = 5;
constexpr size_t elmoLongest = 8;
constexpr double elmoClip = 0.6;

double logistic(double x) {
    return 1 / (1 + std::exp(-x));
}

std::string elmoCell(size_t direction, size_t layer) {
    return fmt::format("RNN_{}/RNN/MultiRNNCell/Cell{}/LSTMCell/", direction, layer);
}

}  // namespace

TinyElmo::TinyElmo()
    : options{{"lstm",
               {{"cell_clip", elmoClip},
                {"proj_clip", elmoClip},
                {"use_skip_connections", true},
                {"n_layers", 2},
                {"projection_dim", elmoWidth},
                {"dim", elmoCells}}},
              {"char_cnn",
               {{"embedding", {{"dim", 2}}},
                {"filters", {{1, 3}, {3, 4}}},
                {"n_highway", 1},
                {"max_characters_per_token", elmoLongest},
                {"activation", "relu"}}}},
      arrays{{"char_embed", {{261, 2}}},
             {"CNN/W_cnn_0", {{1, 1, 2, 3}}},
             {"CNN/b_cnn_0", {{3}}},
             {"CNN/W_cnn_1", {{1, 3, 2, 4}}},
             {"CNN/b_cnn_1", {{4}}},
             {"CNN_high_0/W_carry", {{7, 7}}},
             {"CNN_high_0/b_carry", {{7}}},
             {"CNN_high_0/W_transform", {{7, 7}}},
             {"CNN_high_0/b_transform", {{7}}},
             {"CNN_proj/W_proj", {{7, elmoWidth}}},
             {"CNN_proj/b_proj", {{elmoWidth}}}} {
    for (size_t i = 0; i < 4; ++i) {
        arrays[elmoCell(i % 2, i / 2) + "W_0"].shape = {2 * elmoWidth, 4 * elmoCells};
        arrays[elmoCell(i % 2, i / 2) + "B"].shape = {4 * elmoCells};
        arrays[elmoCell(i % 2, i / 2) + "W_P_0"].shape = {elmoCells, elmoWidth};
    }
    Random random(3);
    for (auto& [name, array] : arrays) {
        size_t count = 1;
        for (const size_t extent : array.shape) count *= extent;
        while (array.values.size() < count) array.values.push_back(2 * random.uniform() - 1);
    }
}

Path TinyElmo::write(const Path& folder) const {
    create_directories(folder);
    writeFile(folder / "tiny_options.json", toText(options));
    const hid_t file =
        H5Fcreate((folder / "tiny_weights.hdf5").string().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    for (const auto& [name, array] : arrays) {
        const std::vector<hsize_t> extents(array.shape.begin(), array.shape.end());
        const hid_t space = H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr);
        const hid_t set = H5Dcreate(file, name.c_str(), H5T_IEEE_F32LE, space, links, H5P_DEFAULT, H5P_DEFAULT);
        H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, array.values.data());
        H5Dclose(set);
        H5Sclose(space);
    }
    H5Pclose(links);
    H5Fclose(file);
    return folder;
}

TinyElmo::Numbers TinyElmo::affine(const Numbers& x, const std::string& weights, const std::string& bias) const {
    const Array& matrix = arrays.at(weights);
    Numbers y = bias.empty() ? Numbers(matrix.shape.back()) : arrays.at(bias).values;
    for (size_t i = 0; i < matrix.values.size(); ++i) y[i % y.size()] += x.at(i / y.size()) * matrix.values[i];
    return y;
}

TinyElmo::Numbers TinyElmo::token(const std::vector<int>& characters) const {
    std::vector<int> padded{258};
    padded.insert(padded.end(), characters.begin(), characters.end());
    padded.resize(std::min(padded.size(), elmoLongest - 1));
    padded.push_back(259);
    padded.resize(elmoLongest, 260);
    Numbers letters;
    for (const size_t each : padded)
        std::copy_n(&arrays.at("char_embed").values[2 * each], 2, std::back_inserter(letters));
    Numbers x;
    for (const std::string filter : {"0", "1"}) {
        const std::vector<size_t>& shape = arrays.at("CNN/W_cnn_" + filter).shape;
        Numbers best(shape[3]);
        for (size_t first = 0; first + shape[1] <= elmoLongest; ++first) {
            const Numbers y = affine({&letters[2 * first], &letters[2 * first] + 2 * shape[1]}, "CNN/W_cnn_" + filter,
                                     "CNN/b_cnn_" + filter);
            for (size_t i = 0; i < y.size(); ++i) best[i] = std::max(best[i], y[i]);
        }
        x.insert(x.end(), best.begin(), best.end());
    }
    const Numbers carry = affine(x, "CNN_high_0/W_carry", "CNN_high_0/b_carry");
    const Numbers transform = affine(x, "CNN_high_0/W_transform", "CNN_high_0/b_transform");
    for (size_t i = 0; i < x.size(); ++i)
        x[i] = logistic(carry[i]) * std::max(0.0, transform[i]) + (1 - logistic(carry[i])) * x[i];
    return affine(x, "CNN_proj/W_proj", "CNN_proj/b_proj");
}

std::vector<TinyElmo::Numbers> TinyElmo::recur(const std::vector<Numbers>& inputs, const std::string& cell) const {
    Numbers memory(elmoCells);
    Numbers state(elmoWidth);
    std::vector<Numbers> states;
    for (Numbers x : inputs) {
        x.insert(x.end(), state.begin(), state.end());
        const Numbers sums = affine(x, cell + "W_0", cell + "B");
        Numbers wide(elmoCells);
        for (size_t i = 0; i < elmoCells; ++i) {
            memory[i] =
                logistic(sums[2 * elmoCells + i] + 1) * memory[i] + logistic(sums[i]) * std::tanh(sums[elmoCells + i]);
            memory[i] = std::clamp(memory[i], -elmoClip, elmoClip);
            wide[i] = logistic(sums[3 * elmoCells + i]) * std::tanh(memory[i]);
        }
        state = affine(wide, cell + "W_P_0", "");
        for (double& value : state) value = std::clamp(value, -elmoClip, elmoClip);
        states.push_back(state);
    }
    return states;
}

std::vector<std::vector<TinyElmo::Numbers>> TinyElmo::layers(const Strings& words) const {
    std::vector<Numbers> tokens{token({256})};
    for (const std::string& word : words) {
        const std::vector<uint8_t> bytes(word.begin(), word.end());
        tokens.push_back(token({bytes.begin(), bytes.end()}));
    }
    tokens.push_back(token({257}));
    std::vector result(3, std::vector<Numbers>(words.size()));
    for (size_t direction = 0; direction < 2; ++direction) {
        std::vector<std::vector<Numbers>> stack{tokens};
        stack.push_back(recur(stack[0], elmoCell(direction, 0)));
        stack.push_back(recur(stack[1], elmoCell(direction, 1)));
        for (size_t word = 0; word < words.size(); ++word) {
            const size_t place = direction == 0 ? word + 1 : words.size() - word;
            for (size_t i = 0; i < elmoWidth; ++i) stack[2][place][i] += stack[1][place][i];
            for (size_t layer = 0; layer < 3; ++layer)
                std::ranges::copy(stack[layer][place], std::back_inserter(result[layer][word]));
        }
        std::ranges::reverse(tokens);
    }
    return result;
}

}  // namespace lexiscope::test

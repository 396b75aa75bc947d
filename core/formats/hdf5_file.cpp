#include "core/formats/hdf5_file.h"

#include <hdf5.h>

#include <mutex>
#include <numeric>

#include "core/platform/machine.h"

namespace lexiscope {
namespace {

struct Hdf5Handle {
    Hdf5Handle(hid_t opened) : id(opened) {}
    Hdf5Handle(const Hdf5Handle&) = delete;
    Hdf5Handle& operator=(const Hdf5Handle&) = delete;
    ~Hdf5Handle() { H5Idec_ref(id); }

    hid_t id;
};

/// Collects the names of hard links only, because other links may lead to other files.
herr_t noteLink(hid_t /*group*/, const char* name, const H5L_info_t* link, void* names) {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(names)->emplace_back(name);
    return 0;
}

}  // namespace

Tensors readHdf5(const Path& path) {
    static std::mutex alone;  // the HDF5 library is not always built thread-safe
    const std::lock_guard lock(alone);
    H5Eset_auto(H5E_DEFAULT, nullptr, nullptr);
    const Hdf5Handle file = H5Fopen(path.string().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
    std::vector<std::string> names;
    if (file.id < 0 || H5Lvisit(file.id, H5_INDEX_NAME, H5_ITER_INC, noteLink, &names) < 0)
        throw Error("{} is not a whole HDF5 file. If it was downloaded, download it again.", path.string());
    Tensors tensors;
    for (const std::string& name : names) {
        const Hdf5Handle set = H5Dopen(file.id, name.c_str(), H5P_DEFAULT);
        if (set.id < 0) continue;  // a group
        const Hdf5Handle space = H5Dget_space(set.id);
        std::vector<hsize_t> extents(std::max(0, H5Sget_simple_extent_ndims(space.id)));
        H5Sget_simple_extent_dims(space.id, extents.data(), nullptr);
        const double count = std::accumulate(extents.begin(), extents.end(), 1.0, std::multiplies<double>());
        if (count * sizeof(float) > static_cast<double>(platform::availableMemory()))
            throw Error("{}: “{}” is too large for this machine.", path.string(), name);
        std::vector<float> values(static_cast<size_t>(count));
        if (H5Dread(set.id, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0)
            throw Error("{}: “{}” cannot be read as numbers.", path.string(), name);
        tensors[name] = Tensor::of(std::move(values), {extents.begin(), extents.end()});
    }
    return tensors;
}

}  // namespace lexiscope

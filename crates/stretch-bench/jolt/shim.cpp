// One cloth, or a crowd of dressed characters, in a Jolt world, behind a C interface. `joltc-sys` has no bindings for soft bodies.
// The other side is src/engines/jolt.rs and jolt_crowd.rs.

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCapsuleShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

using namespace JPH;

struct Sheet {
    const Float3 *vertices;
    const float *inv_masses;
    size_t vertex_count;
    const uint32 (*triangles)[3];
    size_t triangle_count;
    const uint32 (*springs)[2];
    size_t spring_count;
    float spring_compliance;
    float shear_compliance;
    float bend_compliance;
    float damping;
    float friction;
    float thickness;
    uint32 iterations;
};

namespace {

constexpr ObjectLayer FIXED = 0, MOVING = 1;
constexpr uint MAX_BODIES = 64, MAX_PAIRS = 1024, MAX_JOBS = 256;

struct Layers final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(uint8(layer));
    }
    const char *GetBroadPhaseLayerName(BroadPhaseLayer) const override { return ""; }
};

// Its springs, or else rigid edges, distance bends, and geodesic tethers to whatever is pinned.
Ref<SoftBodySharedSettings> weave(const Sheet &sheet) {
    using Settings = SoftBodySharedSettings;
    Ref<Settings> settings = new Settings;
    for (size_t i = 0; i < sheet.vertex_count; ++i)
        settings->mVertices.emplace_back(sheet.vertices[i], Float3(0, 0, 0), sheet.inv_masses[i]);
    for (size_t i = 0; i < sheet.triangle_count; ++i)
        settings->AddFace({sheet.triangles[i][0], sheet.triangles[i][1], sheet.triangles[i][2]});
    for (size_t i = 0; i < sheet.spring_count; ++i)
        settings->mEdgeConstraints.emplace_back(sheet.springs[i][0], sheet.springs[i][1],
                                                sheet.spring_compliance);
    settings->CalculateEdgeLengths();
    Settings::VertexAttributes material(
        0, sheet.shear_compliance, sheet.bend_compliance, Settings::ELRAType::GeodesicDistance);
    if (sheet.spring_count == 0)
        settings->CreateConstraints(&material, 1, Settings::EBendType::Distance);
    settings->mVertexRadius = sheet.thickness;
    settings->Optimize();
    return settings;
}

// Returns the end of what it has written.
Float3 *write_positions(const Body &cloth, Float3 *points) {
    auto *motion = static_cast<const SoftBodyMotionProperties *>(cloth.GetMotionProperties());
    RMat44 pose = cloth.GetCenterOfMassTransform();
    for (const SoftBodyVertex &vertex : motion->GetVertices()) (pose * vertex.mPosition).StoreFloat3(points++);
    return points;
}

}  // namespace

struct World {
    Layers layers;
    ObjectVsBroadPhaseLayerFilter every_layer;
    ObjectLayerPairFilter every_pair;
    TempAllocatorMalloc scratch;
    JobSystemSingleThreaded jobs{MAX_JOBS};
    PhysicsSystem system;
    Body *cloth;

    void add_fixed(const Shape *shape, const float *center) {
        BodyCreationSettings body(shape, RVec3(center[0], center[1], center[2]), Quat::sIdentity(),
                                  EMotionType::Static, FIXED);
        body.mFriction = cloth->GetFriction();
        system.GetBodyInterface().CreateAndAddBody(body, EActivation::DontActivate);
    }
};

extern "C" {

// Call it once, before anything else.
void shim_start(AlignedAllocateFunction allocate, AlignedFreeFunction free) {
    AlignedAllocate = allocate;
    Allocate = [](size_t size) { return AlignedAllocate(size, 16); };
    Free = AlignedFree = free;
    Factory::sInstance = new Factory;
    RegisterTypes();
}

World *shim_new(const Sheet *sheet) {
    World *world = new World;
    world->system.Init(MAX_BODIES, 0, MAX_PAIRS, MAX_PAIRS, world->layers, world->every_layer,
                       world->every_pair);
    SoftBodyCreationSettings cloth(weave(*sheet), RVec3::sZero(), Quat::sIdentity(), MOVING);
    cloth.mNumIterations = sheet->iterations;
    cloth.mLinearDamping = sheet->damping;
    cloth.mFriction = sheet->friction;
    cloth.mAllowSleeping = false;
    BodyInterface &bodies = world->system.GetBodyInterface();
    world->cloth = bodies.CreateSoftBody(cloth);
    bodies.AddBody(world->cloth->GetID(), EActivation::Activate);
    return world;
}

void shim_add_ball(World *world, const float *center, float radius) {
    world->add_fixed(new SphereShape(radius), center);
}

void shim_add_box(World *world, const float *center, const float *half) {
    world->add_fixed(new BoxShape(Vec3(half[0], half[1], half[2])), center);
}

void shim_add_crate(World *world, const float *center, float half, float mass) {
    BodyCreationSettings body(new BoxShape(Vec3::sReplicate(half), 0), RVec3(center[0], center[1], center[2]),
                              Quat::sIdentity(), EMotionType::Dynamic, MOVING);
    body.mFriction = world->cloth->GetFriction();
    body.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
    body.mMassPropertiesOverride.mMass = mass;
    world->system.GetBodyInterface().CreateAndAddBody(body, EActivation::Activate);
}

void shim_add_mesh(World *world, const Float3 (*corners)[3], size_t count) {
    TriangleList triangles;
    for (size_t i = 0; i < count; ++i) triangles.emplace_back(corners[i][0], corners[i][1], corners[i][2]);
    const float origin[3] = {};
    world->add_fixed(MeshShapeSettings(triangles).Create().Get(), origin);
}

void shim_step(World *world, float dt) {
    world->system.Update(dt, 1, &world->scratch, &world->jobs);
}

// Writes one point for each vertex of the sheet.
void shim_positions(const World *world, Float3 *points) {
    write_positions(*world->cloth, points);
}

void shim_delete(World *world) { delete world; }
}

struct SkinnedVertex {
    Float3 position;
    uint32 joints[2];
    float weights[2];
    float max_distance;
};

struct Material {
    float inv_mass;
    float shear_compliance;
    float bend_compliance;
    float damping;
    uint32 iterations;
};

// Characters on one rig, whose joints are not turned at rest.
struct Crowd {
    // A kinematic body from one joint to another.
    struct Limb {
        BodyID body;
        size_t from, to;
    };
    struct Garment {
        Body *body;
        size_t first_joint;
    };

    World world;
    Array<Vec3> rest;
    // Of each joint of each character, and of one character's as a garment sees them.
    Array<Mat44> poses, relative;
    Array<Limb> limbs;
    Array<Garment> garments;

    void take(const float (*matrices)[16]) {
        for (Mat44 &pose : poses) pose = Mat44::sLoadFloat4x4(reinterpret_cast<const Float4 *>(matrices++));
    }

    // A capsule's top is along its y axis.
    std::pair<Vec3, Quat> place(const Limb &limb) const {
        Vec3 from = poses[limb.from].GetTranslation(), to = poses[limb.to].GetTranslation();
        return {0.5f * (from + to), Quat::sFromTo(Vec3::sAxisY(), (from - to).NormalizedOr(Vec3::sAxisY()))};
    }

    void skin(const Garment &garment, bool hard) {
        RMat44 center = garment.body->GetCenterOfMassTransform(), back = center.InversedRotationTranslation();
        for (size_t i = 0; i < rest.size(); ++i) relative[i] = back * poses[garment.first_joint + i];
        auto *motion = static_cast<SoftBodyMotionProperties *>(garment.body->GetMotionProperties());
        motion->SkinVertices(center, relative.data(), uint(relative.size()), hard, world.scratch);
    }
};

extern "C" {

Crowd *shim_crowd_new(size_t joints, const Float3 *rest, const float (*poses)[16], size_t characters) {
    Crowd *crowd = new Crowd;
    World &world = crowd->world;
    world.system.Init(MAX_PAIRS, 0, 8 * MAX_PAIRS, MAX_PAIRS, world.layers, world.every_layer, world.every_pair);
    for (size_t i = 0; i < joints; ++i) crowd->rest.push_back(Vec3(rest[i]));
    crowd->relative.resize(joints);
    crowd->poses.resize(joints * characters);
    crowd->take(poses);
    return crowd;
}

void shim_crowd_add_limb(Crowd *crowd, size_t character, const uint32 *joints, const float *radii) {
    size_t first = character * crowd->rest.size();
    Crowd::Limb limb{BodyID(), first + joints[0], first + joints[1]};
    float half = 0.5f * (crowd->rest[joints[0]] - crowd->rest[joints[1]]).Length();
    auto [position, rotation] = crowd->place(limb);
    BodyCreationSettings body(TaperedCapsuleShapeSettings(half, radii[0], radii[1]).Create().Get(), position,
                              rotation, EMotionType::Kinematic, MOVING);
    body.mFriction = 0.2f;
    limb.body = crowd->world.system.GetBodyInterface().CreateAndAddBody(body, EActivation::Activate);
    crowd->limbs.push_back(limb);
}

// Rigid edges, distance bends, geodesic tethers, and a skinned constraint for each vertex.
void shim_crowd_add_garment(Crowd *crowd, size_t character, const SkinnedVertex *vertices, size_t vertex_count,
                            const uint32 (*triangles)[3], size_t triangle_count, const Material *material) {
    using Settings = SoftBodySharedSettings;
    Ref<Settings> settings = new Settings;
    for (uint32 i = 0; i < crowd->rest.size(); ++i)
        settings->mInvBindMatrices.emplace_back(i, Mat44::sTranslation(-crowd->rest[i]));
    for (uint32 i = 0; i < vertex_count; ++i) {
        const SkinnedVertex &vertex = vertices[i];
        float inv_mass = vertex.max_distance > 0 ? material->inv_mass : 0;
        settings->mVertices.emplace_back(vertex.position, Float3(0, 0, 0), inv_mass);
        Settings::Skinned skinned(i, vertex.max_distance, FLT_MAX, 40);
        for (int j = 0; j < 2; ++j) skinned.mWeights[j] = {vertex.joints[j], vertex.weights[j]};
        settings->mSkinnedConstraints.push_back(skinned);
    }
    for (size_t i = 0; i < triangle_count; ++i) settings->AddFace({triangles[i][0], triangles[i][1], triangles[i][2]});
    Settings::VertexAttributes attributes(0, material->shear_compliance, material->bend_compliance,
                                          Settings::ELRAType::GeodesicDistance);
    settings->CreateConstraints(&attributes, 1, Settings::EBendType::Distance);
    settings->CalculateSkinnedConstraintNormals();
    settings->mVertexRadius = 0.01f;
    settings->Optimize();

    size_t first = character * crowd->rest.size();
    Vec3 origin = crowd->poses[first].GetTranslation() - crowd->rest[0];
    SoftBodyCreationSettings cloth(settings, origin, Quat::sIdentity(), MOVING);
    cloth.mNumIterations = material->iterations;
    cloth.mLinearDamping = material->damping;
    cloth.mAllowSleeping = false;
    BodyInterface &bodies = crowd->world.system.GetBodyInterface();
    crowd->garments.push_back({bodies.CreateSoftBody(cloth), first});
    bodies.AddBody(crowd->garments.back().body->GetID(), EActivation::Activate);
    crowd->skin(crowd->garments.back(), true);
}

void shim_crowd_step(Crowd *crowd, const float (*poses)[16], float dt) {
    crowd->take(poses);
    for (const Crowd::Limb &limb : crowd->limbs) {
        auto [position, rotation] = crowd->place(limb);
        crowd->world.system.GetBodyInterfaceNoLock().MoveKinematic(limb.body, position, rotation, dt);
    }
    for (const Crowd::Garment &garment : crowd->garments) crowd->skin(garment, false);
    shim_step(&crowd->world, dt);
}

// Writes one point for each vertex of each garment.
void shim_crowd_positions(const Crowd *crowd, Float3 *points) {
    for (const Crowd::Garment &garment : crowd->garments) points = write_positions(*garment.body, points);
}

void shim_crowd_delete(Crowd *crowd) { delete crowd; }
}

// One cloth in a Jolt world, behind a C interface. `joltc-sys` has no bindings for soft bodies.
// The other side is src/engines/jolt.rs.

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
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
constexpr uint MAX_BODIES = 64, MAX_PAIRS = 1024, MAX_JOBS = 64;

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
    auto *motion = static_cast<SoftBodyMotionProperties *>(world->cloth->GetMotionProperties());
    RMat44 pose = world->cloth->GetCenterOfMassTransform();
    for (const SoftBodyVertex &vertex : motion->GetVertices())
        (pose * vertex.mPosition).StoreFloat3(points++);
}

void shim_delete(World *world) { delete world; }
}
